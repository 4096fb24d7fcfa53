"""Questions for the job `decide`: can this cell be a mine, or can it be safe?

The local rules answer none of them, even with the cell's value filled in. But under an ordinary total, a cell
that is forced at all is forced by a few clues nearby, which is easy however large the board. So a hard board
is asked under the least total that its clues allow. Either answer then takes counting over the whole board.
"""

from functools import lru_cache
from random import Random
from typing import Literal, NamedTuple

from gridproof import Inconsistent, Position, System, prove
from gridproof.core.jobs.exporting import export_options, problem_of
from gridproof.core.marking import Clash
from gridproof.core.proving.bounds import Relaxation
from gridproof.core.proving.layouts_kernel import fits
from gridproof.core.proving.part import Layout, Part
from gridproof.core.rules import read_clues
from gridproof.support.deadlines import Deadline
from gridproof.support.rectangles import Cell, with_marks
from gridproof_bench.puzzle import Puzzle, cells_with

Answer = Literal["sat", "unsat"]

REFERENCE_SECONDS = 10
_MOST_CELLS_TRIED = 50


class CellQuestion(NamedTuple):
    """A system is asked as it stands, with no cell. Its answer is None if the prover does not find it."""

    cell: Cell | None
    assume: Literal["mine", "safe"] | None
    expected: Answer | None


def whole_question(system: System) -> CellQuestion:
    try:
        consistent = prove(system, time_limit=REFERENCE_SECONDS).consistent
    except Inconsistent:
        return CellQuestion(None, None, "unsat")
    return CellQuestion(None, None, "sat" if consistent else None)


def question_for(position: Position, wanted: Answer, rng: Random) -> CellQuestion | None:
    """One with the wanted answer if the prover finds any, or else one with the other, or else None."""
    try:
        verdicts, cells = prove(position, time_limit=REFERENCE_SECONDS), cells_with(by_rules(position), "?")
    except Inconsistent:
        return None
    rng.shuffle(cells)
    questions = [
        CellQuestion((r, c), rng.choice(("mine", "safe")), "sat")
        if (mark := verdicts.rows[r][c]) == "?"
        else CellQuestion((r, c), "mine" if mark == "S" else "safe", "unsat")
        for r, c in cells
        if verdicts.rows[r][c] != "~"
    ]
    questions.sort(key=lambda each: each.expected != wanted)
    return next((each for each in questions if _is_open(position, each)), None)


def tight_question(puzzle: Puzzle, wanted: Answer, rng: Random) -> tuple[Position, CellQuestion] | None:
    """The position under its least total, and a question on it. None if none with that answer is found.

    The cell has one value in the puzzle's own layout and the other in the least one, so the clues alone allow
    both. A linear bound, checked in integers, may then show that the total rules out the first.
    """
    cells, clues, *_ = problem_of(puzzle.position._marking(), None, False, export_options("opb"))
    if (least := extreme_layout(puzzle, most=False)) is None:
        return None
    position, variables = Position(puzzle.rows, sum(least)), [*range(1, len(cells) + 1)]
    part = Part(variables, [*clues, (variables, sum(least), sum(least))])
    relaxation = Relaxation(part, [-each for each in variables], Deadline(None))
    moved = [at for at, cell in enumerate(cells) if least[at] != (cell in puzzle.layout)]
    for at in rng.sample(moved, min(len(moved), _MOST_CELLS_TRIED)):
        own = -variables[at] if least[at] else variables[at]
        question = CellQuestion(cells[at], "mine" if least[at] == (wanted == "sat") else "safe", wanted)
        if (wanted == "sat" or own in (relaxation.ask(own)[1] or ())) and _is_open(position, question):
            return position, question
    return None


@lru_cache(maxsize=2)
def extreme_layout(puzzle: Puzzle, most: bool) -> Layout | None:
    """One with the fewest mines or the `most`, as far as HiGHS gets in time. No answer rests on that."""
    from scipy.optimize import milp  # slow to import
    from scipy.sparse import coo_array

    cells, clues, *_ = problem_of(puzzle.position._marking(), None, False, export_options("opb"))
    if not any(own for own, _, _ in clues):
        return None
    scopes, low, high = zip(*clues, strict=True)
    rows, columns = zip(*((row, each - 1) for row, own in enumerate(scopes) for each in own), strict=True)
    matrix = coo_array(([1] * len(rows), (rows, columns)), (len(scopes), len(cells)))
    found = milp(
        [-1 if most else 1] * len(cells),
        integrality=1,
        bounds=(0, 1),
        constraints=(matrix, low, high),
        options={"time_limit": REFERENCE_SECONDS, "mip_rel_gap": 0},
    ).x
    return layout if found is not None and fits(layout := bytes((found > 0.5).tolist()), clues) else None


def by_rules(position: Position) -> tuple[str, ...]:
    """The verdicts of the local rules alone, with `?` for a cell that they leave. Raises `Clash`."""
    sheet = position._marking()
    read_clues(sheet, presolve=True)
    return sheet.verdicts("?")


def _is_open(position: Position, question: CellQuestion) -> bool:
    assert question.cell
    marks = {question.cell: "M" if question.assume == "mine" else "S"}
    try:
        return "?" in "".join(by_rules(Position(with_marks(position.rows, marks))))
    except Clash:
        return False
