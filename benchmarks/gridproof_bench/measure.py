"""Time a contender in a fresh process: its peak memory is its own, and a crash or a hang ends only it."""

import gc
import os
import pickle
import re
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from gridproof import Stop
from gridproof.support.workers.pools import WorkerLost
from gridproof.support.workers.processes import Worker, unpacked
from gridproof_bench.contenders import Contender


class Failed(Exception):
    """The contender gave no answers. The message says why."""


class TimedOut(Failed):
    """The contender was stopped."""


@dataclass(frozen=True)
class Measurement:
    """The lists have one entry for each input."""

    answers: list[Any]
    wall_ms: list[float]
    cpu_ms: list[float]
    peak_mb: float | None
    """The most resident memory of the whole process, if the platform tells."""


class Child:
    """A process to call things in. What it prints is kept, so that a crash can be told in its own words."""

    def __init__(self) -> None:
        self._errors = TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        self._worker = Worker(self._errors)

    def call(self, task: Callable[[], Any], timeout: float) -> Any:
        """What the task returns. Raises `Failed`."""
        self._errors.truncate(0)
        try:
            return unpacked(self._worker.run(pickle.dumps(task), timeout))
        except WorkerLost as lost:
            if lost.stop is Stop.TIME:
                raise TimedOut(f"stopped after {timeout:g} s") from None
            self._errors.seek(0)
            last_words = self._errors.read().decode(errors="replace").strip().splitlines()[-1:]
            raise Failed(": ".join([str(lost), *last_words])) from None
        except Exception as error:
            raise Failed(f"{type(error).__name__}: {error}") from None

    def close(self) -> None:
        self._worker.bury()
        self._errors.close()


def measure(contender: Contender, inputs: Sequence[Any], timeout: float) -> Measurement:
    """Run the contender once on each input, within `timeout` seconds in all. Raises `Failed`.

    >>> from gridproof_bench.contenders import PLAIN_FILL
    >>> measure(PLAIN_FILL, [("XXX", "XOX", "XXX")], timeout=60).answers
    [('XXX', 'XXX', 'XXX')]
    """
    with closing(Child()) as child:
        measurement: Measurement = child.call(partial(_measured, contender, inputs), timeout)
    return measurement


def _measured(contender: Contender, inputs: Sequence[Any]) -> Measurement:
    gc.set_threshold(700)  # Python's own, as a user of the library has it
    # Answers are held as bytes so that the garbage collector does not walk them on a later run's clock.
    answers, wall_ms, cpu_ms = [], [], []
    for given in inputs:
        argument = contender.prepare(given)
        cpu, wall = time.process_time(), time.perf_counter()
        result = contender.run(argument)
        wall_ms.append(1000 * (time.perf_counter() - wall))
        cpu_ms.append(1000 * (time.process_time() - cpu))
        answers.append(pickle.dumps(contender.read(result)))
        del result
    peak = peak_mb(os.getpid())
    return Measurement(list(map(pickle.loads, answers)), wall_ms, cpu_ms, peak)


def peak_mb(pid: int) -> float | None:
    """The most resident memory that the process has had, if the platform tells."""
    if sys.platform == "linux":  # where ru_maxrss would include the parent's peak, which survives exec
        peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
        return int(peak[1]) * 1024 / 1e6 if peak else None
    if sys.platform == "darwin" and pid == os.getpid():
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return None
