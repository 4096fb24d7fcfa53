"""What proofs and explanations ask of the counter: which mine counts and values of cells some layout has.

The answers rest only on whether a count is zero, which the kernels keep exact.
"""

from functools import reduce

from gridproof.core.count_sets import add, span
from gridproof.core.counting.cache import QUICK_MEGABYTES, Loan
from gridproof.core.counting.circuits import QUICK, Effort
from gridproof.core.counting.weighing import weigh
from gridproof.core.marking import Clash, Marking, Sum, packed
from gridproof.core.totals import Tally
from gridproof.support.deadlines import Check

_MEGABYTES_PER_CELL = 0.002
THOROUGH = Effort(5000, 3_000_000)
_MEGABYTES = 200  # for any effort but the quick one


def quick_megabytes(cells: int) -> float:
    """The memory in which a system of so many cells can be counted, if it is quick to count."""
    return max(QUICK_MEGABYTES, _MEGABYTES_PER_CELL * cells)


def tally_of(marking: Marking, check: Check, effort: Effort = QUICK) -> Tally | None:
    """The mines that the cells can hold between them. None if a component is too wide to count.

    Any shadows must come in pairs, as under a total. They are left out.
    """
    megabytes = QUICK_MEGABYTES if effort == QUICK else _MEGABYTES
    cells = marking.marks.count(b"H", 0, len(marking.marks) - marking.shadows)
    try:
        with Loan(marking, megabytes) as circuits:
            if not circuits.count(marking, check, effort):
                return None
            counts = map(circuits.counter.possible_counts, range(len(circuits.roots)))
            mines = reduce(add, counts, span(0, circuits.free)) << marking.known_mines()
            return Tally(mines >> marking.shadows // 2, cells)
    except Clash:
        return Tally(0, cells)


def refuted_by_count(sums: list[Sum], steps: int, check: Check) -> list[int] | None:
    """The literals that hold in no layout of the sums, if so many steps count them. None if there is none."""
    try:
        with Loan(marking := _marking_of(sums), _MEGABYTES) as circuits:
            if not circuits.count(marking, check, Effort(len(marking.marks), steps)):
                return []
            chances = circuits.boxes.chances(weigh(circuits, 0.5, check).free_chance)
    except Clash:
        return None
    return [-variable if chance else variable for variable, chance in enumerate(chances) if chance in (0, 1)]


def _marking_of(sums: list[Sum]) -> Marking:
    """Its cells are the variables, which count from 1."""
    return Marking(
        bytearray(b"." + b"H" * max(max(variables) for variables, _, _ in sums)), packed(sums), None
    )
