"""Each run has a process of its own, forked from a worker that has done the imports once for all."""

import os
import pickle
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from gridproof import Stop
from gridproof.render.records import Record
from gridproof.support.workers.pools import WorkerLost
from gridproof.support.workers.processes import Worker, unpacked
from gridproof.support.workers.runner import Work
from gridproof_bench.lab import jobs
from gridproof_bench.lab.counterexamples import blamed
from gridproof_bench.lab.runs import SOLVED, WRONG, StudyRun
from gridproof_bench.measure import peak_mb

_GRACE_SECONDS = 3  # for a run to notice its limit
_SETUP_SECONDS = 60  # for the imports, and for the search for a counter-example


class _Parents(threading.local):
    """One worker for each large library, so that no run is charged for the memory of another's."""

    def __init__(self) -> None:
        self.sitting, self.stack = b"", ExitStack()
        self.workers: dict[str | None, tuple[Worker, IO[bytes]]] = {}

    def close(self) -> None:
        self.stack.close()
        self.workers.clear()

    def call(self, job: Callable[[StudyRun], Record], run: StudyRun, patience: float) -> Record:
        """What the job returns in a new process, or else how that process ended."""
        if run.sitting != self.sitting:
            self.close()
            self.sitting = run.sitting
        if (library := run.configuration.library) not in self.workers:
            file = self.stack.enter_context(TemporaryFile("a+b", buffering=0))  # noqa: SIM115
            self.workers[library] = Worker(file), file
            self.stack.callback(self.workers[library][0].bury)
        worker, errors = self.workers[library]
        errors.truncate(0)
        try:
            unpacked(worker.run(pickle.dumps(partial(_load, run)), _SETUP_SECONDS))
            return dict(unpacked(worker.run(pickle.dumps(partial(_forked, job, run)), patience)))
        except WorkerLost as lost:
            if lost.stop is Stop.TIME:
                return {"status": "timeout", "message": f"stopped after {patience:g} s"}
            errors.seek(0)
            last_words = errors.read().decode(errors="replace").strip().splitlines()[-1:]
            return jobs.failure(": ".join([str(lost), *last_words]))
        except Exception as error:
            return jobs.failure(f"{type(error).__name__}: {error}")
        finally:
            if sys.platform == "win32":
                worker.bury()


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
