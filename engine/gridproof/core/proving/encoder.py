"""Add a cardinality constraint to a formula, within the limits.

The libraries' encoders cannot be interrupted, and they abort the process when memory runs out. So a large
constraint is encoded by a worker process, which can be stopped, and whose death costs only this job.
"""

import pickle
from collections.abc import Sequence
from contextlib import closing
from functools import partial

from gridproof.core.marking import Sum
from gridproof.core.proving.meter import REQUIREMENTS, RUNNING, Requirement
from gridproof.core.proving.options import Options
from gridproof.core.proving.part import WIDE, encoding_for
from gridproof.support.deadlines import Deadline, Unfinished
from gridproof_encodings import Formula, find_encoding
from gridproof_encodings.encoding import clauses_needed

_MOST_HERE = 100_000  # clauses, which take about as long to make as a worker takes to start
_CLAUSES_PER_CHECK = 20_000


def require(
    formula: Formula, name: str, literals: Sequence[int], low: int, high: int, deadline: Deadline
) -> None:
    """From `low` to `high` of the literals are true. Raises `Unfinished` or `FormulaTooLarge`."""
    encoding = find_encoding(name)
    if (requirements := REQUIREMENTS.get()) is not None:
        requirements.add(Requirement(name, len(literals), low, high))
    # A metered run is a process of its own under limits already, and a worker's start would add to its time.
    if clauses_needed(encoding, len(literals), low, high) <= _MOST_HERE or RUNNING.get():
        encoding.between(formula, literals, low, high)
        return
    from gridproof.support.workers.pools import WorkerLost
    from gridproof.support.workers.processes import ProcessPool  # slow to import

    deadline.check()
    task = partial(_encoded, name, formula.variables, literals, low, high)
    with closing(ProcessPool(1)) as pool:
        try:
            bare, batches = pool.result(pool.submit(task, deadline.seconds_left()))
        except WorkerLost as reason:
            deadline.check()
            raise Unfinished(f"the {name} encoding was not built, as {reason}", reason.stop) from None
    formula.variables = bare.variables
    formula.at_mosts += bare.at_mosts
    for batch in batches:
        deadline.check()
        formula.clauses += pickle.loads(batch)


def require_clues(formula: Formula, clues: Sequence[Sum], options: Options, deadline: Deadline) -> None:
    """The same for each of the clues, in their encoding."""
    narrow = find_encoding(name := str(options.clue_encoding))
    if (requirements := REQUIREMENTS.get()) is not None:
        requirements.update(
            Requirement(name, len(own), low, high) for own, low, high in clues if len(own) <= WIDE
        )
    for index, (literals, low, high) in enumerate(clues):
        if not index % 1024 or len(literals) > WIDE:
            deadline.check()
        if len(literals) <= WIDE:
            narrow.between(formula, literals, low, high)
        else:
            wide = encoding_for(len(literals), name, str(options.total_encoding))
            require(formula, wide, literals, low, high, deadline)


def _encoded(
    name: str, variables: int, literals: Sequence[int], low: int, high: int
) -> tuple[Formula, list[bytes]]:
    """The formula without its clauses, and those in batches."""
    find_encoding(name).between(formula := Formula(variables), literals, low, high)
    clauses, formula.clauses = formula.clauses, []
    starts = range(0, len(clauses), _CLAUSES_PER_CHECK)
    return formula, [pickle.dumps(clauses[start : start + _CLAUSES_PER_CHECK]) for start in starts]
