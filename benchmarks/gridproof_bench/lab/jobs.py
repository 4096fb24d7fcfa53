"""The two jobs, as a run's own process does them. Each returns its part of the run's record."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from random import Random
from tempfile import TemporaryFile
from time import perf_counter, process_time

from gridproof import Inconsistent, Position, Stop, Unfinished, prove
from gridproof.core.jobs.inquiry import Inquiry
from gridproof.core.jobs.notations import SUM_WRITERS, dimacs
from gridproof.core.marking import MINE, SAFE, Sum
from gridproof.core.proving.backbone import WrongLayout
from gridproof.core.proving.meter import REQUIREMENTS, Meter, Requirement, metered
from gridproof.core.proving.solvers import Solver
from gridproof.core.subject import Subject
from gridproof.render.records import Record
from gridproof.support.deadlines import Deadline
from gridproof.support.english import counted
from gridproof_bench.exact_solver import ask_exact, linear_rows
from gridproof_bench.lab.journal import digest_of
from gridproof_bench.lab.outside import SUFFIXES, SolverReply, read_reply
from gridproof_bench.lab.questions import REFERENCE_SECONDS
from gridproof_bench.lab.runs import SOLVED, WRONG, StudyRun
from gridproof_bench.lab.shuffling import Shuffle, shuffled_solvers
from gridproof_bench.supervising import supervise
from gridproof_encodings import Formula, FormulaTooLarge, find_encoding

_INCONSISTENT = "inconsistent"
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


def warm_up(run: StudyRun) -> None:
    """Off the clock: the imports, and the first use of the code."""
    if run.configuration.outside:
        if not run.configuration.command:
            ask_exact(2, linear_rows([([1, 2], 1, 1)]), run.time_limit + 1, backbone=True)
        for name in run.configuration.encodings:
            find_encoding(name).exactly(Formula(4), [1, 2, 3, 4], 2)
    else:
        with suppress(Inconsistent):  # as a wrong encoding may find it
            Inquiry(_WARM_UP, run.configuration.options).verdicts()


def perform(run: StudyRun, folder: str) -> Record:
    """The record also has the `requirements` that were encoded, and the `rows` that were proved."""
    warm_up(run)
    REQUIREMENTS.set(requirements := set[Requirement]())
    rng = Random(f"{run.instance.name} {run.repeat}") if run.repeat else None
    record: Record = {"status": SOLVED, "requirements": requirements}
    with metered() as meter:
        try:
            if run.instance.question or run.configuration.outside:
                _ask(run, folder, Shuffle(rng), meter, record)
            else:
                _prove(run, rng, meter, record)
        except Unfinished as reason:
            status = WRONG if str(reason) == str(WrongLayout()) else _STATUSES.get(reason.stop, "crash")
            record |= {"status": status, "message": str(reason)}
        except FormulaTooLarge as reason:
            record |= {"status": _STATUSES[Stop.SIZE], "message": str(reason)}
    if rows := record.get("rows"):
        record["answer"] = _INCONSISTENT if rows == _INCONSISTENT else digest_of(rows)
    if record["status"] == SOLVED and record["seconds"] > run.time_limit:
        record["status"] = _STATUSES[Stop.TIME]
    return (vars(meter) if run.configuration.options.backend == "sat" else {}) | record


def failure(message: str) -> Record:
    """How a run ended, from the last words of a process that died."""
    short = any(sign in message.lower() for sign in _OUT_OF_MEMORY)
    return {"status": _STATUSES[Stop.MEMORY] if short else "crash", "message": message}


def against_reference(run: StudyRun, rows: Sequence[str]) -> str | None:
    """How the verdicts differ from those of the engine's defaults, as far as those get."""
    known = _reference(run.instance.subject, run.configuration.options.flags)
    if _INCONSISTENT in (known, rows):
        sure = known == _INCONSISTENT or "?" in "".join(known) or "~" not in "".join(known)
        return "it differs from gridproof on whether any layout fits" if sure and known != rows else None
    wrong = sum(each not in (own, "~") for own, each in zip("".join(rows), "".join(known), strict=True))
    return f"its verdicts differ from gridproof's own on {counted(wrong, 'cell')}" if wrong else None


@lru_cache(maxsize=1)
def _reference(subject: Subject, flags: str) -> Sequence[str]:
    try:
        return prove(subject, flags=flags, time_limit=REFERENCE_SECONDS).rows
    except Inconsistent:
        return _INCONSISTENT


@contextmanager
def _timed(record: Record) -> Iterator[None]:
    wall, cpu = perf_counter(), process_time()
    try:
        yield
    finally:
        record |= {"seconds": perf_counter() - wall, "cpu_seconds": process_time() - cpu}


def _prove(run: StudyRun, rng: Random | None, meter: Meter, record: Record) -> None:
    options = replace(run.configuration.options, time_limit=run.time_limit)
    try:
        with shuffled_solvers(rng) as overhead, _timed(record):
            verdicts = Inquiry(run.instance.subject, options).verdicts()
        verdicts._require_all()
        record["rows"] = verdicts.rows
    except Inconsistent:
        record["rows"] = _INCONSISTENT
    finally:
        meter.encoding_seconds -= overhead.encoding
        record["seconds"] -= overhead.encoding + overhead.reading
        record["cpu_seconds"] -= overhead.cpu


def _ask(run: StudyRun, folder: str, shuffle: Shuffle, meter: Meter, record: Record) -> None:
    """Hand a whole formula to a solver. The clock runs from the finished formula to the answer."""
    instance, options, command = run.instance, run.configuration.options, run.configuration.command
    outside, started = run.configuration.outside, perf_counter()
    to = command.format if command else "opb" if outside else "dimacs"
    problem = instance.problem(options)
    variables, sums = (problem.unweighted() if to == "knf" else problem).plain()
    formula = problem.encoded(options) if to == "dimacs" else Formula(variables)
    meter.encoding_seconds = perf_counter() - started
    if meter.encoding_seconds > run.time_limit:
        raise Unfinished("encoding the formula took longer than the time limit", Stop.TIME)
    formula, sums = shuffle.formula(formula), shuffle.sums(variables, sums)
    if outside:
        record |= dict.fromkeys(("conflicts", "decisions", "propagations"))
        record |= {"variables": formula.variables, "clauses": len(formula.clauses), "calls": 1}
        record["at_mosts"] = 0 if to == "dimacs" else len(sums)
    if command:
        path = Path(folder, f"question{SUFFIXES[to]}")
        for each in (to, "opb-classic") if to == "opb" else (to,):  # no one header suits every solver
            path.write_text(dimacs(formula, []) if to == "dimacs" else SUM_WRITERS[each](variables, sums, []))
            if not (reply := _ask_program(run, command.on(path), record)).fault:
                break
        record |= reply.figures
    else:
        if outside:
            with _timed(record):
                model = ask_exact(variables, linear_rows(sums), run.time_limit, not instance.question, record)
        else:
            with closing(Solver(str(options.solver), Deadline(run.time_limit))) as solver, _timed(record):
                solver.add(formula)
                model = solver.solve([])
        reply = SolverReply("unsat" if model is None else "sat", model)
    if instance.question:
        original = shuffle.sums(*instance.problem().plain())
        record |= {"answer": reply.answer} | _graded(reply, instance.question.expected, formula, original)
    else:
        marking, forced = instance.subject._marking(options.flags), set(reply.model or ())
        for at, name in zip(marking.own().places("H"), shuffle.names[1:], strict=False):
            marking.marks[at] = MINE if name in forced else SAFE if -name in forced else marking.marks[at]
        record["rows"] = marking.verdicts("?") if reply.answer == "sat" else _INCONSISTENT


def _ask_program(run: StudyRun, words: list[str], record: Record) -> SolverReply:
    text_file = partial(TemporaryFile, "w+", encoding="utf-8", errors="replace")
    with text_file() as output, text_file() as errors:
        ended = supervise(words, run.time_limit, run.memory_limit, output, errors)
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


def _graded(reply: SolverReply, expected: str | None, formula: Formula, sums: list[Sum]) -> Record:
    if reply.fault:
        return failure(reply.fault)
    if reply.answer is None:
        return {"status": "unknown", "message": "it ended without an answer"}
    if reply.answer == "sat" and reply.model is not None and not is_model(reply.model, formula, sums):
        return {"status": WRONG, "message": "its model breaks a constraint"}
    if expected and reply.answer != expected:
        return {"status": WRONG, "message": f"it answered {reply.answer}, and {expected} was expected"}
    if reply.answer == "sat" and reply.model is None:
        advice = "add its option for that, such as --print-sol=1 of RoundingSat"
        message = f"it printed no model, so its answer cannot be checked; {advice}"
        return {"status": "unknown", "message": message}
    return {}


def is_model(model: list[int], formula: Formula, sums: list[Sum]) -> bool:
    """Whether it fits the formula and also the sums as they were given. A variable left out is false.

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
