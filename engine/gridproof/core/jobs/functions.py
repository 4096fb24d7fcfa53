"""The public function of each job. They take a position or a system."""

from random import Random
from typing import TYPE_CHECKING, Any

from gridproof.core.counting.cache import Cache
from gridproof.core.jobs.inquiry import Inquiry
from gridproof.core.jobs.odds import Odds
from gridproof.core.proving.options import resolve
from gridproof.core.proving.verdicts import Verdicts
from gridproof.core.subject import Subject
from gridproof.support.arguments import argument
from gridproof.support.errors import OptionError, check_choice, plain_seed

if TYPE_CHECKING:  # a proof does not wait for the explainer or the encoders
    from gridproof.core.jobs.explanation import Explanation
    from gridproof.core.jobs.exporting import Export


def prove(position: Subject, **options: Any) -> Verdicts:
    """Prove each hidden cell of a position or a system safe or mined, or show that it can go either way.

    The options are those of `gridproof prove`: `flags` and `time_limit`; and `backend`, `solver`, `encoding`,
    `clue_encoding`, `total_encoding`, `total_form`, `order`, `count`, `presolve` and `counter`, which change
    only the way to the verdicts. Raises `Inconsistent` if no layout fits, and `OptionError` for a bad option.

    >>> from gridproof import Position
    >>> verdicts = prove(Position.from_rows(["1HH", "HHH"], mines=1))
    >>> verdicts.rows, sorted(verdicts.safe), verdicts.uses_count
    (('.?S', '??S'), [(0, 2), (1, 2)], True)
    """
    return Inquiry(position, resolve(**options)).verdicts()


def probabilities(position: Subject, *, cache: Cache | None = None, **options: Any) -> Odds:
    """Each hidden cell's chance of being a mine, over all layouts that fit the clues and the total.

    Without a total, `density` is the chance with which each cell was mined. For a `System` that has neither,
    each layout counts once. `fractions=True` adds exact fractions. Past `time_limit` (seconds) or
    `memory_limit` (MB), or with `estimate=True`, the result is an estimate with `margins`, and `exact` is
    false. The same `seed` gives the same estimate. The other options are those of `prove`.

    >>> from gridproof import Position
    >>> odds = probabilities(Position.from_rows(["1HHH", "HHHH"], mines=2), fractions=True)
    >>> odds.exact, odds.layouts, odds.fractions[0, 1]
    (True, 12, Fraction(1, 3))
    """
    return Inquiry(position, resolve(**options), None, cache).odds()


def explain(position: Subject, cell: Any = None, **options: Any) -> "Explanation":
    """The steps from a position or a system to every verdict, easiest first; or those that `cell` needs.

    The options are those of `probabilities`. Raises `Inconsistent` if no layout fits.

    >>> from gridproof import Position
    >>> [step.text for step in explain(Position.from_rows(["1H1H"]), (0, 3)).steps]
    ['The 1 at (0, 0) needs 1 mine, with only 1 cell left for it. So (0, 1) is a mine.',
     'The 1 at (0, 2) already has its mine, at (0, 1). So (0, 3) is safe.']
    """
    from gridproof.core.jobs.explanation import explained

    return explained(Inquiry(position, resolve(**options)), cell)


def sample(
    position: Subject, samples: int = 1, *, seed: int | None = None, **options: Any
) -> list[frozenset[Any]]:
    """Draw layouts that fit a position or a system, independently and each with the same probability.

    A layout is the set of all its mines, given ones included. The same seed gives the same layouts.
    Without a total they are weighted by `density`. The other options are those of `probabilities`, but
    nothing is estimated: past a limit this raises `Unfinished`.

    >>> from gridproof import Position
    >>> sorted(map(sorted, set(sample(Position.from_rows(["H1HH"], mines=2), 50, seed=1))))
    [[(0, 0), (0, 3)], [(0, 2), (0, 3)]]
    """
    if samples < 0:
        raise OptionError(f"{argument('samples')} cannot be negative, as {samples} is")
    return Inquiry(position, resolve(**options)).samples(samples, Random(plain_seed(seed)))


def export(
    position: Subject, to: str = "dimacs", *, cell: Any = None, assume: str = "mine", **options: Any
) -> "Export":
    """The formula as `dimacs`, `opb` or `knf`. It takes `flags`, `order`, `total_form` and DIMACS encodings.

    With a `cell`, it also says that this is a `mine` or is `safe`: if there is then no model, the opposite
    is proved. Raises `FormulaTooLarge` for an encoding that memory would not hold.

    >>> from gridproof import Position
    >>> print(export(Position.from_rows(["H1H"]), "opb").text.splitlines()[-1])
    +1 x1 +1 x2 = 1 ;
    """
    from gridproof.core.jobs.exporting import export_options, problem_of

    check_choice("assume", assume, ("mine", "safe"))
    chosen = export_options(to, **options)
    problem = problem_of(Inquiry(position, chosen).marking(), cell, assume == "mine", chosen)
    problem.notes[1:1] = position._caveats(chosen.flags)
    return problem.written(to, chosen)
