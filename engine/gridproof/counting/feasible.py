"""What the prover asks of the counter: the numbers of mines that each component can hold."""

from gridproof.counting.cache import borrow, give_back
from gridproof.counting.circuits import MISSING, QUICK, Check
from gridproof.sheet import Sheet

_MEGABYTES_PER_CELL = 0.002


def feasible_counts(sheet: Sheet, check: Check) -> dict[int, int]:
    """The counts, as bits, of each component that is quick to count, under its first cell."""
    circuits = borrow(None, len(sheet.marks), max(16, _MEGABYTES_PER_CELL * len(sheet.marks)), quick=False)
    circuits.load(sheet)
    circuits.count(QUICK, check)
    circuits.report()
    counts = {
        min(circuits.cells_of(component)): circuits.possible_counts(component)
        for component, root in enumerate(circuits.roots)
        if root != MISSING
    }
    give_back(None, circuits)
    return counts
