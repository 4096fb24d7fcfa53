"""The order of elimination, beside a plain min-fill, and the bound on the work of finding it."""

import random
from itertools import combinations
from math import inf

import pytest

import brute_force
from gridproof import Position
from gridproof.core.counting import circuits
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
    ordering = Ordering(boxes, component, 64)
    assert ordering.eliminate(0, lambda: None) < inf
    for clue in ordering.order:
        added = {each: sum(b not in near[a] for a, b in combinations(near[each], 2)) for each in near}
        assert added[clue] == min(added.values())
        for other in (around := near.pop(clue)):
            near[other] = (near[other] | around) - {other, clue}
    assert not near


def test_the_search_stops_when_its_work_is_used_up():
    loaded, component = largest_component(0)
    whole = Ordering(loaded.boxes, component, 64)
    whole.eliminate(0, lambda: None)
    cut = Ordering(loaded.boxes, component, 64, whole.work // 4)
    assert cut.eliminate(0, lambda: None) == inf
    assert cut.work < whole.work // 3
