"""The two jobs, as a run's own process does them. Each returns its part of the run's record."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryFile
from time import perf_counter, process_time

from gridproof import Inconsistent, Position, Stop, Unfinished
from gridproof.core.jobs.inquiry import Inquiry
from gridproof.core.jobs.notations import SUM_WRITERS, dimacs
from gridproof.core.marking import Sum
from gridproof.core.proving.meter import Meter, metered
from gridproof.core.proving.options import Options
from gridproof.core.proving.solvers import Solver
from gridproof.render.records import Record
from gridproof.support.deadlines import Deadline
from gridproof_bench.lab.journal import digest_of
from gridproof_bench.lab.outside import SUFFIXES, Command, Reply, read_reply
from gridproof_bench.lab.questions import Question
from gridproof_bench.lab.shuffling import Shuffle, shuffled_solvers
from gridproof_bench.supervising import supervise
from gridproof_encodings import Formula, FormulaTooLarge, find_encoding

SOLVED, WRONG = "solved", "wrong"
_GRACE_SECONDS = 3  # for the process to start, and to notice its limit
_WARM_UP = Position(["HHHHHHH", "H2HH2HH", "HHHHHHH"], 6)
_STATUSES = {Stop.TIME: "timeout", Stop.SIZE: "too large", Stop.MEMORY: "memory"}
_OUT_OF_MEMORY = (
    "bad_alloc",
    "memoryerror",
    "outofmemory",
    "out of memory",
    "memory allocation",
    "status -9",
)
_LAST_WORDS = 200  # characters


@dataclass(frozen=True)
class Task:
    position: Position
    question: Question | None
    """None for the job `prove`."""
    options: Options
    command: Command | None
    seconds: float
    megabytes: float
    shuffle: str | None
    """The seed, if it is shuffled."""
    folder: str
    """For its files."""

    @property
    def patience(self) -> float:
        """The time for the whole process. A question gets its limit for encoding, and again for solving."""
        return (2 if self.question else 1) * self.seconds + _GRACE_SECONDS


def prepare(task: Task) -> Task:
    """Off the clock: the limits, and the imports."""
    if sys.platform == "linux":
        import resource

        for kind, limit in (resource.RLIMIT_AS, int(task.megabytes * 1e6)), (resource.RLIMIT_CORE, 0):
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (limit if hard < 0 else min(limit, hard), hard))
    if task.command is None:
        Inquiry(_WARM_UP, task.options).verdicts()
    else:
        for name in filter(None, (task.options.clue_encoding, task.options.total_encoding)):
            find_encoding(name).exactly(Formula(4), [1, 2, 3, 4], 2)
    return task


def perform(task: Task) -> Record:
    rng, record = Random(task.shuffle) if task.shuffle else None, {"status": SOLVED}
    with metered() as meter:
        try:
            if task.question:
                _decide(task, task.question, Shuffle(rng), meter, record)
            else:
                _prove(task, rng, meter, record)
        except Unfinished as reason:
            record |= {"status": _STATUSES.get(reason.stop, "crash"), "message": str(reason)}
        except FormulaTooLarge as reason:
            record |= {"status": _STATUSES[Stop.SIZE], "message": str(reason)}
    return _in_time((vars(meter) if task.options.backend == "sat" else {}) | record, task.seconds)


def failure(message: str) -> Record:
    """How a run ended, from the last words of a process that died."""
    short = any(sign in message.lower() for sign in _OUT_OF_MEMORY)
    return {"status": _STATUSES[Stop.MEMORY] if short else "crash", "message": message}


def _in_time(record: Record, limit: float) -> Record:
    late = record["status"] == SOLVED and record["seconds"] > limit
    return record | ({"status": _STATUSES[Stop.TIME]} if late else {})


@contextmanager
def _timed(record: Record) -> Iterator[None]:
    wall, cpu = perf_counter(), process_time()
    try:
        yield
    finally:
        record |= {"seconds": perf_counter() - wall, "cpu_seconds": process_time() - cpu}


def _prove(task: Task, rng: Random | None, meter: Meter, record: Record) -> None:
    """The answer is a digest of the verdicts, if they are complete."""
    try:
        with shuffled_solvers(rng) as overhead, _timed(record):
            verdicts = Inquiry(task.position, task.options).verdicts()
        verdicts._require_all()
        record["answer"] = digest_of(verdicts.rows)
    except Inconsistent:
        record["answer"] = "inconsistent"
    finally:
        meter.encoding_seconds -= overhead.encoding
        record["seconds"] -= overhead.encoding + overhead.reading
        record["cpu_seconds"] -= overhead.cpu


def _decide(task: Task, question: Question, shuffle: Shuffle, meter: Meter, record: Record) -> None:
    """The clock runs from the finished formula to the answer."""
    problem, started = question.problem(task.position, task.options), perf_counter()
    to = task.command.format if task.command else "dimacs"
    variables, sums = problem.plain()
    formula = problem.encoded(task.options) if to == "dimacs" else Formula(variables)
    meter.encoding_seconds = perf_counter() - started
    if meter.encoding_seconds > task.seconds:
        raise Unfinished("encoding the formula took longer than the time limit", Stop.TIME)
    formula = shuffle.formula(formula)
    sums = shuffle.sums(variables, sums)
    if task.command:
        record |= dict.fromkeys(("conflicts", "propagations"))
        record |= {"variables": formula.variables, "clauses": len(formula.clauses), "calls": 1}
        record["at_mosts"] = 0 if to == "dimacs" else len(sums)
        path = Path(task.folder, f"question{SUFFIXES[to]}")
        for each in (to, "opb-classic") if to == "opb" else (to,):  # no one header suits every solver
            path.write_text(dimacs(formula, []) if to == "dimacs" else SUM_WRITERS[each](variables, sums, []))
            if not (reply := _ask_program(task, task.command.on(path), record)).fault:
                break
    else:
        reply = _ask_library(task, formula, record)
    record |= reply.figures | {"answer": reply.answer} | _graded(reply, question, formula, sums)


def _ask_library(task: Task, formula: Formula, record: Record) -> Reply:
    with closing(Solver(str(task.options.solver), Deadline(task.seconds))) as solver, _timed(record):
        solver.add(formula)
        model = solver.solve([])
    return Reply("unsat" if model is None else "sat", model)


def _ask_program(task: Task, words: list[str], record: Record) -> Reply:
    text_file = partial(TemporaryFile, "w+", encoding="utf-8", errors="replace")
    with text_file() as output, text_file() as errors:
        ended = supervise(words, task.seconds, task.megabytes, output, errors)
        record |= {"seconds": ended.seconds, "cpu_seconds": ended.cpu_seconds, "peak_mb": ended.peak_mb}
        record["solving_seconds"] = ended.seconds
        if ended.stop:
            raise Unfinished(f"it was stopped at its limit of {ended.stop}", ended.stop)
        output.seek(0)
        errors.seek(0)
        reply = read_reply(output, ended.status)
        if reply.fault and (last_words := " ".join(errors.read().split())[-_LAST_WORDS:]):
            reply.fault += f": {last_words}"
    return reply


def _graded(reply: Reply, question: Question, formula: Formula, sums: list[Sum]) -> Record:
    if reply.fault:
        return failure(reply.fault)
    if reply.answer is None:
        return {"status": "unknown", "message": "it ended without an answer"}
    if reply.answer == "sat" and reply.model is not None and not is_model(reply.model, formula, sums):
        return {"status": WRONG, "message": "its model breaks a constraint"}
    if reply.answer != question.expected:
        return {
            "status": WRONG,
            "message": f"it answered {reply.answer}, and {question.expected} was expected",
        }
    if reply.answer == "sat" and reply.model is None:
        advice = "add its option for that, such as --print-sol=1 of RoundingSat"
        return {
            "status": "unknown",
            "message": f"it printed no model, so its answer cannot be checked; {advice}",
        }
    return {}


def is_model(model: list[int], formula: Formula, sums: list[Sum]) -> bool:
    """Whether it fits the formula and also the sums that were encoded. A variable left out is false.

    >>> [is_model(model, Formula(2, [[2, -1]]), [([1, 2], 1, 1)]) for model in ([2], [1], [1, 2], [2, -2])]
    [True, False, False, False]
    """
    true = {literal for literal in model if literal > 0}
    bounds = [*sums, *((literals, 0, most) for literals, most in formula.at_mosts)]
    bounds += ((clause, 1, len(clause)) for clause in formula.clauses)
    return true.isdisjoint(-literal for literal in model) and all(
        low <= sum((abs(each) in true) == (each > 0) for each in literals) <= high
        for literals, low, high in bounds
    )
