"""Every job on random systems, against brute force."""

import re
from fractions import Fraction
from unittest.mock import patch

import pytest
from hypothesis import given, settings

import stuck
import systems
from gridproof import Cache, Inconsistent, Stop, analyze, explain, probabilities, prove, sample
from gridproof.core.counting import circuits
from gridproof.core.jobs import estimating
from gridproof.core.proving import clues

WAYS = [
    {},
    {"presolve": False},
    {"counter": False},
    {"count": "full"},
    {"solver": "cadical195", "presolve": False},
    {"encoding": "seqcounter", "counter": False},
    {"backend": "csp"},
]
CACHE = Cache()
SYSTEMS = systems.systems(negated=(0, 0, 0.2, 0.5, 0.9))


def facts(result):
    return dict.fromkeys(result.safe, False) | dict.fromkeys(result.mined, True)


def proved(case, **options):
    try:
        verdicts = prove(systems.built(*case), **options)
    except Inconsistent:
        return None
    assert verdicts.status == "ok"
    assert verdicts.undecided == set(range(case[0])) - facts(verdicts).keys()
    return facts(verdicts)


def as_layouts(mines):
    return 1 << sum(1 << cell for cell in mines)


@settings(max_examples=400)
@given(SYSTEMS)
def test_verdicts(case):
    expected = systems.forced(*case)
    for way in WAYS:
        assert proved(case, **way) == expected, way
    with patch.multiple(clues, LARGE_CELLS=2, TILE_CLUES=2):
        assert proved(case, counter=False) == expected


def test_where_the_rules_are_stuck_the_solver_gives_the_rest():
    for size, sums, mines in stuck.systems_for_the_solver(120):
        ruled, alone, whole = (
            systems.by_rules(sums),
            systems.forced(size, sums),
            systems.forced(size, sums, mines),
        )
        for way in ({}, {"solver": "glucose4"}, {"counter": False}):
            verdicts = prove(systems.built(size, sums, mines), **way)
            assert facts(verdicts) == whole
            assert verdicts.settled_by == (len(ruled), len(alone) - len(ruled), len(whole) - len(alone))
            assert verdicts.settled_by.solver > 0


@settings(max_examples=500)
@given(SYSTEMS)
def test_probabilities_and_samples(case):
    system, fits = systems.built(*case), systems.fitting(*case)
    if not fits:
        with pytest.raises(Inconsistent):
            probabilities(system)
        return
    layouts = fits.bit_count()
    expected = {
        cell: Fraction((fits & each).bit_count(), layouts)
        for cell, each in enumerate(systems.mined_in(case[0]))
    }
    exact = probabilities(system, fractions=True)
    assert (exact.layouts, exact.fractions) == (layouts, expected)
    with patch.object(circuits, "_SWEEP_BOXES", 0):
        ordered = probabilities(system)
    for odds in (probabilities(system), probabilities(system, cache=CACHE), ordered):
        assert odds.exact
        assert odds.chances == pytest.approx(expected, abs=1e-12)
        assert 10**odds.log10_layouts == pytest.approx(layouts)
        assert {cell: bool(chance) for cell, chance in odds.chances.items() if chance in (0, 1)} == facts(
            odds.verdicts
        )
    assert all(fits & as_layouts(each) for each in sample(system, 5, seed=1))
    with patch.object(estimating, "_MOST_PASSES", 3):
        starved = probabilities(system, memory_limit=1e-4)
    assert (starved.exact, starved.stop) in ((True, None), (False, Stop.MEMORY))
    assert {cell for cell, chance in starved.chances.items() if not 0 < chance < 1} == facts(
        odds.verdicts
    ).keys()


@settings(max_examples=100)
@given(SYSTEMS)
def test_a_density_weighs_only_the_cells_of_the_system(case):
    size, sums, _ = case
    if size <= 10 and (fits := systems.fitting(size, sums)):
        weights = {at: Fraction(1, 4) ** at.bit_count() for at in range(2**size) if fits >> at & 1}
        expected = {
            cell: sum(each for at, each in weights.items() if at >> cell & 1) / sum(weights.values())
            for cell in range(size)
        }
        assert probabilities(systems.built(size, sums), density=0.2, fractions=True).fractions == expected
        assert analyze(systems.built(size, sums), density=0.2).odds.chances == pytest.approx(expected)


def assert_explained(size, sums, mines):
    system, expected, known = systems.built(size, sums, mines), systems.forced(size, sums, mines), []

    def shown(cited, total):
        return systems.forced(size, [*known, *(sums[each] for each in cited)], total)

    for step in explain(system).steps:
        total = mines if step.uses_count else None
        assert facts(step).items() <= shown(step.clues, total).items()
        assert not any(facts(step).keys() & shown(set(step.clues) - {each}, total) for each in step.clues)
        assert re.search("constraint|clause", step.text.lower()) or not step.clues
        known += [([cell], mined, mined) for cell, mined in facts(step).items()]
    assert {cell: mined for (cell,), mined, _ in known} == expected
    for cell in {0, size - 1} & set(range(size)):
        result = explain(system, cell)
        if cell in expected:
            assert facts(result.steps[-1]) == {cell: expected[cell]}
        else:
            fits, each_way = (
                systems.fitting(size, sums, mines),
                (result.witnesses.safe, result.witnesses.mined),
            )
            assert [(cell in each, bool(fits & as_layouts(each))) for each in each_way] == [
                (False, True),
                (True, True),
            ]
            assert result.probability == pytest.approx(
                (fits & systems.mined_in(size)[cell]).bit_count() / fits.bit_count()
            )


@settings(max_examples=300)
@given(SYSTEMS)
def test_steps_and_conflicts(case):
    size, sums, mines = case
    if systems.fitting(*case):
        assert_explained(*case)
        return
    with pytest.raises(Inconsistent) as caught:
        explain(systems.built(*case))
    conflict = caught.value.conflict
    cited, total = set(conflict.clues), mines if conflict.uses_count else None
    assert not systems.fitting(size, [sums[each] for each in cited], total)
    assert all(systems.fitting(size, [sums[each] for each in cited - {spare}], total) for spare in cited)


def test_steps_where_the_rules_are_stuck():
    for case in stuck.systems_for_the_solver(120)[:50]:
        assert_explained(*case)
