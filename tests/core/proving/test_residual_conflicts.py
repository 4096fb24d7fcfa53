"""What the exported residual form saves MiniSat. With `SEEDS=10` and `-s`, this prints the figures."""

import os
from statistics import geometric_mean

import pytest
from pysat.formula import CNF
from pysat.solvers import Minisat22

from gridproof import export
from gridproof_bench.lab.instances import HARD_FAMILIES, BoardSet

MOST = 200_000
TOTALS = "least", "least+4", "greatest-2", "own"


def backbone(exported):
    """The conflicts that it takes, and its literals; or None for those if the conflicts run out."""
    with Minisat22(bootstrap_with=CNF(from_string=exported.text).clauses) as solver:

        def solve(*assumptions):
            solver.conf_budget(max(1, MOST - solver.accum_stats()["conflicts"]))
            return solver.solve_limited(assumptions)

        if (found := solve()) is None:
            return MOST, None
        kept = set(solver.get_model()[: len(exported.cells)] if found else ())
        for literal in sorted(kept, key=abs):
            if literal in kept:
                if (found := solve(-literal)) is None:
                    return MOST, None
                kept.intersection_update(solver.get_model()) if found else solver.add_clause([literal])
        return min(max(solver.accum_stats()["conflicts"], 1), MOST), kept


def ratios(side, seeds):
    found = {total: [] for total in TOTALS}
    for each in BoardSet(tuple(HARD_FAMILIES), (side,), seeds, (), TOTALS).instances():
        plain, residual = (backbone(export(each.subject, total_form=form)) for form in ("plain", "residual"))
        assert plain[1] in (residual[1], None)
        found[each.total].append(plain[0] / residual[0])
    print({total: (geometric_mean(each), min(each)) for total, each in found.items()})
    return geometric_mean(ratio for each in found.values() for ratio in each)


@pytest.mark.slow
def test_the_same_backbone_takes_far_fewer_conflicts():
    print(overall := ratios(14, int(os.environ.get("SEEDS", "1"))))
    assert overall > 20
