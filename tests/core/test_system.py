"""`System` and its constructors, and the boards that are made from graphs."""

import pickle
from itertools import count
from random import Random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings

import brute_force
import systems
from gridproof import (
    BoardError,
    Inconsistent,
    Position,
    System,
    at_least,
    at_most,
    exactly,
    explain,
    export,
    probabilities,
    prove,
    prove_many,
    sample,
)


def test_cells_are_any_hashable_values_from_any_iterable():
    cells = [0, "", None, (1, 2), frozenset("a"), 2.5, Ellipsis]
    constraints = [
        exactly(np.int64(2), iter(cells[:2])),
        at_most(0, set(cells[2:4])),
        at_least(1, cells[3:5]),
    ]
    system = System(iter(cells), iter(constraints), mines=4)
    verdicts = prove(system)
    assert (verdicts.mined, verdicts.safe) == ({0, "", cells[4]}, {None, (1, 2)})
    assert (verdicts.undecided, verdicts.unresolved) == ({2.5, Ellipsis}, set())
    assert probabilities(system).chances == dict(zip(cells, (1, 1, 0, 0, 1, 0.5, 0.5), strict=True))
    assert [(step.clues, step.mined) for step in explain(system, 0).steps] == [((0,), (0,))]
    assert export(system, "opb").cells == tuple(cells)
    assert pickle.loads(pickle.dumps(verdicts)) == verdicts


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: System("aba"), "the system has the cell 'a' more than once"),
        (lambda: System([1, 1.0]), "the cell 1 more than once"),
        (lambda: exactly(1, "aa", name="left"), "constraint 'left' has the cell 'a' more than once"),
        (lambda: System("ab", [exactly(1, "ab"), at_most(1, "bc")]), "constraint 1 has an unknown cell: 'c'"),
        (lambda: System([[0, 1]]), "must be hashable"),
        (lambda: System(3), "cells must be a list or another iterable, not 3"),
        (lambda: System(count()), "more than 4,000,000 cells"),
        (lambda: System("ab", [("ab", 1)]), r"constraints\[0\] is \('ab', 1\); make it with exactly"),
        (lambda: System("ab", mines="1"), "mines must be a whole number"),
        (lambda: at_least(1.5, "ab"), "must be a whole number, not 1.5"),
        (lambda: exactly("ab", 1), "cells must be a list"),
        (lambda: System.from_graph(nx.path_graph(2), {2: 1}), "the node 2, which is not in the graph"),
        (lambda: System.from_graph(nx.path_graph(2), [0]), "clues must map nodes to numbers"),
        (lambda: System.from_graph({0: [1]}, {}), "must be a networkx graph"),
        (lambda: explain(System("ab"), "c"), "'c' is not among the cells"),
        (lambda: export(System("ab"), cell=[]), r"\[\] is not among the cells"),
    ],
)
def test_a_mistake_is_named(make, message):
    with pytest.raises(BoardError, match=message) as caught:
        make()
    assert not isinstance(caught.value, Inconsistent)


@pytest.mark.parametrize("job", [prove, probabilities, explain, sample])
@pytest.mark.parametrize(
    ("constraints", "mines"),
    [
        *(
            ([each], None)
            for each in (exactly(3, "ab"), exactly(-1, "ab"), at_most(-1, "a"), at_least(1, ""))
        ),
        ([at_least(10**30, "ab")], None),
        *(([], total) for total in (-1, 3, 10**30)),
    ],
)
def test_one_impossible_bound_is_inconsistent(job, constraints, mines):
    with pytest.raises(Inconsistent) as caught:
        job(System("ab", constraints, mines))
    conflict = caught.value.conflict
    assert (conflict.clues, conflict.uses_count) == (((0,), False) if constraints else ((), True))


def test_bounds_that_always_hold_change_nothing():
    system = System("ab", [at_most(10**30, "ab"), at_least(-(10**30), "a"), exactly(0, "")])
    assert probabilities(system, fractions=True).layouts == 4


@settings(max_examples=200)
@given(brute_force.positions(most_hidden=7, flags=True))
def test_a_position_and_its_system_have_the_same_answers(case):
    position = Position(*case)
    for flags in ("trust", "check"):
        system = position.system(flags=flags)
        if not (expected := brute_force.odds(*case, density=0.5, flags=flags)):
            with pytest.raises(Inconsistent):
                prove(system)
            continue
        one, other = prove(system), prove(position, flags=flags)
        assert (one.safe, one.mined, one.undecided) == (other.safe, other.mined, other.undecided)
        assert probabilities(system).chances == pytest.approx(expected[1])
        assert probabilities(position, density=0.5, flags=flags).chances == pytest.approx(expected[1])


@pytest.mark.parametrize(
    "graph",
    [
        nx.triangular_lattice_graph(3, 8),
        nx.grid_2d_graph(4, 5, periodic=True),
        nx.gnp_random_graph(20, 0.7, 1),
        nx.gnp_random_graph(20, 0.2, 1, directed=True),
    ],
    ids=["hexagonal", "torus", "dense", "directed"],
)
def test_a_graph_gives_the_verdicts_of_brute_force(graph):
    for seed in range(15):
        hidden = Random(seed).sample(list(graph), 13)
        mined = set(hidden[:5])
        clues = {node: len(mined.intersection(graph[node])) for node in graph if node not in hidden}
        sums = [
            ([hidden.index(each) for each in graph[node] if each in hidden], n, n)
            for node, n in clues.items()
        ]
        verdicts = prove(System.from_graph(graph, clues, mines=5))
        expected = {hidden[cell]: mine for cell, mine in systems.forced(13, sums, 5).items()}
        assert dict.fromkeys(verdicts.safe, False) | dict.fromkeys(verdicts.mined, True) == expected


@pytest.mark.parametrize("jobs", [None, 1])
def test_a_batch_may_mix_systems_and_positions(jobs):
    bad = System("ab", [exactly(2, "ab", name="both"), at_most(1, "ab", name="one")])
    first, second, third = prove_many([System("a", mines=1), bad, Position(["0H"])], jobs=jobs)
    assert (first.mined, third.safe) == ({"a"}, {(0, 1)})
    assert (second.status, second.conflict.clues) == ("inconsistent", ("both", "one"))
