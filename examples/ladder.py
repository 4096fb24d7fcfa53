"""An encoding of your own: try `gridproof-bench check examples/ladder.py`.

It counts in unary, a literal at a time. `count[j]` is forced true once more than `j` so far are.
"""

from gridproof_encodings import Formula


def at_most(formula: Formula, literals: list[int], bound: int) -> None:
    """Called only for 0 < bound < len(literals) - 1. Every other kind of bound is derived from this."""
    count: list[int] = []
    for literal in literals:
        if len(count) == bound:
            formula.clauses.append([-literal, -count[-1]])
        after = [formula.new_variable() for _ in range(min(len(count) + 1, bound))]
        formula.clauses.append([-literal, after[0]])
        formula.clauses += [[-old, new] for old, new in zip(count, after, strict=False)]
        formula.clauses += [[-literal, -old, new] for old, new in zip(count, after[1:], strict=False)]
        count = after
