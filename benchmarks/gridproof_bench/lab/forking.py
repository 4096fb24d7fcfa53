"""Each run has a process of its own, forked from a worker that has done the imports once for all."""

import os
import pickle
import signal
import sys
import threading
import traceback
import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from importlib import import_module
from tempfile import TemporaryDirectory, TemporaryFile

from gridproof.render.records import Record
from gridproof.support.workers.runner import Work
from gridproof_bench.lab import jobs
from gridproof_bench.lab.counterexamples import blamed
from gridproof_bench.lab.runs import SOLVED, WRONG, StudyRun
from gridproof_bench.measure import Child, Failed, TimedOut, peak_mb

_GRACE_SECONDS = 3  # for a run to notice its limit
_SETUP_SECONDS = 60  # for the imports, and for the search for a counter-example


class _Parents(threading.local):
    """One worker for each large library, so that no run is charged for the memory of another's."""

    def __init__(self) -> None:
        self.sitting = b""
        self.workers: defaultdict[str | None, Child] = defaultdict(Child)

    def close(self) -> None:
        while self.workers:
            self.workers.popitem()[1].close()

    def call(self, job: Callable[[StudyRun], Record], run: StudyRun, patience: float) -> Record:
        """What the job returns in a new process, or else how that process ended."""
        if run.sitting != self.sitting:
            self.close()
            self.sitting = run.sitting
        worker = self.workers[run.configuration.library]
        try:
            worker.call(partial(_load, run), _SETUP_SECONDS)
            return dict(worker.call(partial(_forked, job, run), patience))
        except TimedOut as error:
            return {"status": "timeout", "message": str(error)}
        except Failed as error:
            return jobs.failure(str(error))
        finally:
            if sys.platform == "win32":
                self.close()


PARENTS = _Parents()


def _load(run: StudyRun) -> None:
    if library := run.configuration.library:
        import_module(library)
    jobs.warm_up(run)


def _forked(job: Callable[[StudyRun], Record], run: StudyRun) -> Record:
    """If the child dies, this process dies in the same way. Windows cannot fork, so there it does the job."""
    if sys.platform == "win32":
        return job(run)
    with TemporaryFile() as reply, warnings.catch_warnings(action="ignore"):  # the other thread only waits
        if not (child := os.fork()):
            try:
                _limit(run.memory_limit)
                pickle.dump(job(run), reply)
                reply.flush()
                os._exit(0)
            finally:
                traceback.print_exc()
                os._exit(1)
        if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
            _limit(run.memory_limit)
            os._exit(status) if status > 0 else signal.raise_signal(-status)
        reply.seek(0)
        return dict(pickle.load(reply))


def _limit(megabytes: float) -> None:
    if sys.platform == "linux":
        import resource

        for kind, limit in (resource.RLIMIT_AS, int(megabytes * 1e6)), (resource.RLIMIT_CORE, 0):
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (limit if hard < 0 else min(limit, hard), hard))


def _measured(folder: str, run: StudyRun) -> Record:
    outcome = jobs.perform(run, folder)
    return {"peak_mb": peak_mb(os.getpid())} | outcome


def _perform(run: StudyRun) -> Record:
    """A question gets the limit for encoding, and again for solving."""
    patience = (2 if run.instance.question else 1) * run.time_limit + _GRACE_SECONDS
    with TemporaryDirectory() as folder:
        outcome = PARENTS.call(partial(_measured, folder), run, patience)
    requirements, rows = outcome.pop("requirements", ()), outcome.pop("rows", None)
    if outcome["status"] == SOLVED and rows and (fault := jobs.against_reference(run, rows)):
        outcome |= {"status": WRONG, "message": fault}
    if outcome["status"] in (WRONG, "crash") and requirements:
        found = PARENTS.call(partial(blamed, requirements, outcome["status"] == WRONG), run, _SETUP_SECONDS)
        outcome |= found if "counterexample" in found else {}
    return run.record(outcome)


WORK = Work(
    _perform,
    lambda run, reason: run.record({"status": "crash", "message": reason}),
    lambda run: run.instance.shape[0] * run.instance.shape[1],
)
