"""The order of elimination, beside a plain min-fill, the bound on its work, and the annealing."""

import random
from itertools import combinations

import pytest

import brute_force
from gridproof import Position, probabilities
from gridproof.core.counting import circuits
from gridproof.core.counting.annealing_kernel import Tree
from gridproof.core.counting.ordering_kernel import Ordering


def largest_component(seed):
    rows, total = brute_force.random_position(random.Random(seed), 16, 16, hidden=180, density=0.4)
    loaded = circuits.Circuits(4096, 16384, 16)
    loaded.count(Position(rows, total)._marking(), lambda: None, circuits.Effort(0, 0))
    return loaded, max(range(loaded.counter.components), key=lambda each: len(loaded.box_range(each)))


@pytest.mark.parametrize("seed", range(5))
def test_each_clue_in_the_order_adds_the_fewest_pairs(seed):
    loaded, component = largest_component(seed)
    boxes, near = loaded.boxes, {}
    for box in loaded.box_range(component):
        clues = set(boxes.links[boxes.first_link[box] : boxes.first_link[box + 1]])
        for clue in clues:
            near.setdefault(clue, set()).update(clues - {clue})
    ordering = Ordering(boxes, component, 64, 1 << 40)
    assert ordering.find(lambda: None)
    for clue in ordering.order:
        added = {each: sum(b not in near[a] for a, b in combinations(near[each], 2)) for each in near}
        assert added[clue] == min(added.values())
        for other in (around := near.pop(clue)):
            near[other] = (near[other] | around) - {other, clue}
    assert not near


def test_the_search_stops_when_its_work_is_used_up():
    loaded, component = largest_component(0)
    whole = Ordering(loaded.boxes, component, 64, 1 << 40)
    assert whole.find(lambda: None)
    cut = Ordering(loaded.boxes, component, 64, whole.work // 4)
    assert not cut.find(lambda: None)
    assert cut.work < whole.work // 3


@pytest.mark.parametrize("seed", range(3))
def test_annealing_lowers_the_cost_and_keeps_a_true_account_of_it(seed):
    loaded, component = largest_component(seed)
    loaded.plan.sweep(component, 1000, 64)
    tree = Tree(loaded.boxes, component, loaded.plan, 64)
    before = tree.cost()
    tree.anneal(50, lambda: None)
    assert tree.cost() < before
    joins = tree.joins()
    assert sorted(node for join in joins for node in join) == list(range(2 * len(joins)))
    loaded.plan.follow(component, joins, 64)
    assert Tree(loaded.boxes, component, loaded.plan, 64).cost() == pytest.approx(tree.cost())


@pytest.mark.parametrize("seed", range(5))
def test_an_annealed_plan_counts_the_same_as_a_sweep(seed, monkeypatch):
    position = Position(*brute_force.random_position(random.Random(seed), 14, 14, hidden=130, density=0.4))
    monkeypatch.setattr(circuits, "_SWEEP_BOXES", 1000)
    monkeypatch.setattr(circuits, "_SWEEP_SLOTS", 64)
    swept = probabilities(position, fractions=True)
    monkeypatch.setattr(circuits, "_SWEEP_BOXES", 0)
    monkeypatch.setattr(circuits, "_ANNEALING_WORK", 1 << 30)
    monkeypatch.setattr(circuits, "_PLAIN_STEPS", 0)
    monkeypatch.setattr(circuits, "_SWEEPS", (4, 16))
    annealed = probabilities(position, fractions=True)
    assert (annealed.layouts, annealed.fractions) == (swept.layouts, swept.fractions)
