"""Ending the processes that a process has started."""

from contextlib import suppress

import psutil


def stop_children(pid: int) -> None:
    """Kill all that a process has started, and all that those have started.

    The youngest go first, since the process may end as soon as its own child does.
    """
    with suppress(psutil.NoSuchProcess):
        while living := list(filter(_killed, psutil.Process(pid).children(recursive=True)[::-1])):
            psutil.wait_procs(living, timeout=0.01)
        psutil.wait_procs(psutil.Process(pid).children(), timeout=0)


def _killed(process: psutil.Process) -> bool:
    """Whether it was still running."""
    with suppress(psutil.Error):
        if process.status() != psutil.STATUS_ZOMBIE:
            process.kill()
            return True
    return False
