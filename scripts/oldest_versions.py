"""Print pip constraints that pin each dependency to its lower bound in pyproject.toml."""

import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

# These extras hold the project's own tools, which users never install.
TOOL_EXTRAS = ("dev", "bench")

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
lines = project["dependencies"]
for extra, more in project["optional-dependencies"].items():
    if extra not in TOOL_EXTRAS:
        lines += more

for requirement in map(Requirement, lines):
    if requirement.name == project["name"]:
        continue
    bounds = [part.version for part in requirement.specifier if part.operator in (">=", "==", "~=")]
    if not bounds:
        sys.exit(f"pyproject.toml gives {requirement.name} no lower bound.")
    if requirement.marker is None or requirement.marker.evaluate():
        print(f"{requirement.name}=={bounds[0]}")
