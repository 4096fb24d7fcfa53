"""Run the `gridproof` command as a user would, and measure all of its processes."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from time import perf_counter
from typing import NamedTuple

import psutil

from gridproof_bench.measure import Failed, peak_mb
from gridproof_bench.supervising import cpu_of_children

_LOOK_SECONDS = 0.2


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peaks: list[float]
    """At each look, the highest peak of memory among the command and its workers. Linux only."""


def run_gridproof(*words: object) -> Usage:
    """Raises `Failed` unless it exits with 0."""
    command = [sys.executable, "-m", "gridproof", *map(str, words)]
    started, cpu_before, peaks = perf_counter(), cpu_of_children(), []
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        while True:
            try:
                _, errors = process.communicate(timeout=_LOOK_SECONDS)
                break
            except subprocess.TimeoutExpired:
                peaks += sorted(_peaks(process.pid))[-1:]
    if process.returncode:
        raise Failed(f"gridproof ended with status {process.returncode}: {errors[-200:].strip()}")
    return Usage(perf_counter() - started, cpu_of_children() - cpu_before, peaks)


def _peaks(pid: int) -> Iterator[float]:
    with suppress(psutil.Error, OSError):  # a process may have ended
        command = psutil.Process(pid)
        yield from filter(None, (peak_mb(each.pid) for each in (command, *command.children())))
