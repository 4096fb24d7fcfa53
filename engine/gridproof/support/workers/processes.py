"""Worker processes on this machine, each behind a thread that hands it one task at a time.

The pools of the standard library do not fit: one crash breaks all their tasks, they cannot stop a single
worker, their workers outlive a killed parent, and they either fork or import the caller's script again.
Pebble has the last fault, and loky the first and third.
Batches, the page and the benchmarks all use `Worker`.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from queue import LifoQueue, SimpleQueue
from typing import IO, Any

from gridproof.support.deadlines import Stop, interruption
from gridproof.support.garbage import collect_seldom
from gridproof.support.workers.children import stop_children
from gridproof.support.workers.pools import WorkerLost

# -P keeps the working directory off the path; the worker gets its parent's path instead.
_WORKER = ["-P", "-c", "from gridproof.support.workers.processes import serve; serve()"]
_LOOK_SECONDS = 0.1


class ProcessPool:
    latency = 1.0

    def __init__(self, jobs: int) -> None:
        self._workers = [Worker() for _ in range(jobs)]
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(jobs)

    def width(self) -> int:
        return len(self._workers)

    def submit(self, task: Callable[[], Any], patience: float | None) -> Future[bytes]:
        return self._threads.submit(self._run, pickle.dumps(task), patience)

    def result(self, ticket: Future[bytes]) -> Any:
        while not ticket.done():  # on Windows, Ctrl-C does not end a wait
            wait([ticket], _LOOK_SECONDS)
        return unpacked(ticket.result())

    def interrupt(self) -> None:
        """End the deadlines of the tasks that are under way, and of all later ones."""
        for worker in self._workers:
            worker.interrupt()

    def isolate(self) -> bool:
        return False

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.retire()
        self._threads.shutdown()
        for worker in self._workers:
            worker.bury()

    def _run(self, task: bytes, patience: float | None) -> bytes:
        worker = self._idle.get()
        try:
            return worker.run(task, patience)
        finally:
            self._idle.put(worker)


class Worker:
    """A process that is started when it is needed, and again after it has died.

    What it prints goes to `errors`, or else to this process's standard error.
    """

    def __init__(self, errors: IO[bytes] | None = None) -> None:
        self._errors = errors
        self._process: subprocess.Popen[bytes] | None = None
        self._lock, self._sending = threading.Lock(), threading.Lock()
        self._retired = False

    def run(self, task: bytes, patience: float | None) -> bytes:
        process, overdue = self._living(), threading.Event()
        assert process.stdin
        assert process.stdout

        def stop() -> None:
            overdue.set()
            _kill(process)

        timer = threading.Timer(min(patience or 0, threading.TIMEOUT_MAX), stop)
        if patience:
            timer.start()
        try:
            self._send(process.stdin, task)
            reply: bytes = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            status = self.bury()
            if overdue.is_set():
                late = f"it was stopped after {patience:g} s, far past its time limit"
                raise WorkerLost(late, Stop.TIME) from None
            raise WorkerLost(_death(status)) from None
        finally:
            timer.cancel()
        return reply

    def interrupt(self) -> None:
        with suppress(OSError, ValueError):
            if (process := self._process) and process.stdin:
                self._send(process.stdin, None)

    def _send(self, pipe: IO[bytes], task: bytes | None) -> None:
        with self._sending:
            pickle.dump(task, pipe)
            pipe.flush()

    def kill(self) -> None:
        """Stop the task that another thread is waiting for."""
        if process := self._process:
            _kill(process)

    def retire(self) -> None:
        with self._lock:
            self._retired = True
            self.kill()

    def bury(self) -> int:
        """End the process, and return its status."""
        process, self._process = self._process, None
        if process is None:
            return 0
        _kill(process)
        with suppress(OSError), process:  # which closes the pipes
            pass
        return process.wait()

    def _living(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._retired:
                raise WorkerLost("the work was ended")
            if self._process is None or self._process.poll() is not None:
                self.bury()
                self._process = subprocess.Popen(
                    [sys.executable, *_WORKER],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self._errors,
                    env={"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                    start_new_session=True,  # Ctrl-C is for the parent, which ends its workers
                    creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same on Windows
                )
            return self._process


def _kill(process: "subprocess.Popen[bytes]") -> None:
    if process.poll() is None:
        stop_children(process.pid)
        process.kill()


def unpacked(reply: bytes) -> Any:
    """What a task returned. Raises what it raised."""
    failed, value = pickle.loads(reply)
    if failed:
        raise value
    return value


def _death(status: int) -> str:
    if status >= 0:
        return f"its worker crashed, with status {status}"
    if -status == signal.SIGKILL:
        return "its worker was killed, perhaps for lack of memory"
    return f"its worker crashed: {signal.strsignal(-status)}"


def serve() -> None:
    """A worker's side. It ends with its standard input, even in the middle of a task."""
    tasks: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                if (task := pickle.load(requests)) is None:
                    interruption.happened = True
                else:
                    tasks.put(task)
        finally:
            try:
                stop_children(os.getpid())
            finally:
                os._exit(0)

    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # On Windows, NumPy's import hangs while this one is read.
    os.dup2(2, 1)  # whatever a library prints must not get into a reply
    collect_seldom()
    threading.Thread(target=listen, daemon=True).start()
    try:
        while True:
            task = tasks.get()
            try:
                reply = pickle.dumps((False, pickle.loads(task)()))
            except MemoryError:
                reply = pickle.dumps((True, WorkerLost("its worker ran out of memory", Stop.MEMORY)))
            except Exception as error:
                reply = pickle.dumps((True, error))
            pickle.dump(reply, replies)
            replies.flush()
    except BrokenPipeError:
        os._exit(0)
    finally:
        os._exit(1)  # a normal exit would wait for the lock on standard input
