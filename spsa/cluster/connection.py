"""Reaching a scheduler, or starting one on this machine."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

from spsa.core.errors import InputError
from spsa.core.shards import thread_count

_CONNECT_SECONDS = 5
_WORKER_WAIT_SECONDS = 30
_LOCAL_SETTINGS = {
    # Dask's value makes glibc return every buffer at once, which is slow.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
    # This long after a worker dies, Dask looks for its successor. If that one is being restarted
    # too, Dask gives up the worker for good, and a job that has lost them all waits forever.
    "distributed.deploy.lost-worker-timeout": "365 days",
}


@contextmanager
def connect(address: str, n_jobs: int | None = None) -> Iterator[Any]:
    """A client of the scheduler at `address`; "local" starts `n_jobs` workers on loopback."""
    if find_spec("distributed") is None:
        raise InputError('--scheduler needs Dask. In the clone, run: pip install ".[dask]"')
    import dask
    from distributed import Client, KilledWorker, LocalCluster
    from distributed.comm import CommClosedError

    with ExitStack() as stack:
        target = address
        if address == "local":
            stack.enter_context(dask.config.set(_LOCAL_SETTINGS))
            cluster = LocalCluster(
                n_workers=thread_count(n_jobs),
                threads_per_worker=1,
                env={"POLARS_MAX_THREADS": "1"},  # Or every worker starts a thread per core.
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                silence_logs=logging.CRITICAL,
            )
            target = stack.enter_context(cluster)
        try:
            client = stack.enter_context(Client(target, timeout=_CONNECT_SECONDS))
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot reach a Dask scheduler at {address}. Check the address and that"
                f" `dask scheduler` is running, or give --scheduler local. ({error})"
            ) from None
        # On one machine nothing stands between the client and the workers, so skip the relay.
        client.direct_to_workers = "://127.0.0.1:" in client.scheduler.address
        _check_workers(client, address)
        try:
            yield client
        except (CancelledError, CommClosedError):
            raise InputError(f"The Dask scheduler at {address} was lost midway.") from None
        except KilledWorker:
            raise InputError(
                "Dask workers keep dying on the same task, most likely for lack of memory. Give"
                " them more, or split the input into smaller files."
            ) from None


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
    except TimeoutError:
        raise InputError(f"The Dask scheduler at {address} has no workers.") from None
    ours = version("spsa-sentiment")
    for worker, theirs in client.run(version, "spsa-sentiment", on_error="return").items():
        if theirs != ours:
            found = theirs if isinstance(theirs, str) else "none"
            raise InputError(f"The Dask worker {worker} needs spsa {ours}, and has {found}.")
