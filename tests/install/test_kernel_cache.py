"""An installed copy of the kernels runs its current sources, and caches only those."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import spsa_kernels

KERNEL = """
from spsa_kernels.helper import step
from spsa_kernels.jit import kernel

@kernel
def advance(number):
    return number + step()
"""
HELPER = """
from spsa_kernels.jit import inline

@inline
def step():
    return {step}
"""
PROGRAM = "from spsa_kernels.caller import advance; print(advance(10))"


def install(site: Path, step: int) -> None:
    """Write the package over any earlier copy. Like pip, leave the cache files alone."""
    package = site / "spsa_kernels"
    shutil.copytree(
        Path(spsa_kernels.__file__).parent,
        package,
        ignore=shutil.ignore_patterns("__pycache__"),
        dirs_exist_ok=True,
    )
    if not (package / "caller.py").exists():
        (package / "caller.py").write_text(KERNEL)
    (package / "helper.py").write_text(HELPER.format(step=step))


def run(site: Path, **environment: str) -> tuple[int, bool]:
    """The kernel's result in a new process, and whether it had to be compiled."""
    done = subprocess.run(
        [sys.executable, "-B", "-c", PROGRAM],
        cwd=site,
        env=os.environ | {"NUMBA_CACHE_DIR": ""} | environment,
        capture_output=True,
        text=True,
        check=True,
    )
    return int(done.stdout), "Compiling" in done.stderr


@pytest.mark.parametrize("own_cache_folder", [False, True])
def test_an_upgrade_that_changes_only_a_helper_runs_the_new_code(tmp_path, own_cache_folder):
    environment = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} if own_cache_folder else {}
    install(tmp_path, step=1)
    assert run(tmp_path, **environment) == (11, True)
    before = set(tmp_path.rglob("*.nb[ic]"))

    install(tmp_path, step=2)
    assert run(tmp_path, **environment) == (12, True)
    assert run(tmp_path, **environment) == (12, False)
    after = set(tmp_path.rglob("*.nb[ic]"))
    assert len(after) == len(before) and not after & before


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache with XDG_CACHE_HOME")
def test_kernels_run_where_no_cache_folder_can_be_made(tmp_path):
    install(tmp_path, step=1)
    # A file in a folder's place stops even root, whom permissions do not.
    blocked = tmp_path / "spsa_kernels" / "__pycache__"
    blocked.touch()
    assert run(tmp_path, XDG_CACHE_HOME=str(blocked), HOME=str(blocked)) == (11, True)
    assert not list(tmp_path.rglob("*.nb[ic]"))
