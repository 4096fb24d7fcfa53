"""The generators, the reference and the checks, against brute force."""

from itertools import combinations
from random import Random

import pytest

from gridproof.regions import find_regions
from gridproof_bench.checks import check_capture, check_verdicts
from gridproof_bench.generators.field import Field
from gridproof_bench.generators.games import expert_positions, game_in_progress
from gridproof_bench.generators.scatter import scattered, tight
from gridproof_bench.generators.shapes import region_board
from gridproof_bench.puzzle import Puzzle, cells_with
from gridproof_bench.reference import sweep
from gridproof_bench.reference.verdicts import reference_verdicts


def clues(rows):
    """Each clue, with the hidden cells around it."""
    hidden = set(cells_with(rows, "H"))
    return [
        (int(rows[r][c]), hidden & {(r + i, c + j) for i in (-1, 0, 1) for j in (-1, 0, 1)})
        for r, c in cells_with(rows, "012345678")
    ]


def layouts(rows, total):
    rules = clues(rows)
    candidates = map(set, combinations(cells_with(rows, "H"), total))
    return [mines for mines in candidates if all(len(mines & around) == clue for clue, around in rules)]


def brute_force(puzzle):
    fitting = layouts(puzzle.rows, len(puzzle.layout))
    marks = {0: "S", len(fitting): "M"}
    return {
        cell: marks.get(sum(cell in each for each in fitting), "?") for cell in cells_with(puzzle.rows, "H")
    }


@pytest.mark.parametrize(("height", "width"), [(4, 4), (3, 6), (1, 14)])
def test_the_reference_matches_brute_force(height, width):
    rng = Random(0)
    for _ in range(80):
        field = Field(rng, height, width, density=rng.uniform(0, 0.6))
        puzzle = field.showing([cell for cell in field.clues if rng.random() < 0.45])
        assert reference_verdicts(puzzle) == brute_force(puzzle), puzzle


@pytest.mark.parametrize("seed", range(12))
def test_tight_totals_are_the_extremes(seed):
    least, above, greatest, below = (tight(Random(seed), 4, top, off) for top in (0, 1) for off in (0, 1))
    totals = [total for total in range(17) if layouts(least.rows, total)]
    assert (len(least.layout), len(greatest.layout)) == (totals[0], totals[-1])
    assert len(above.layout) == totals[0] + (totals[0] + 1 in totals)
    assert len(below.layout) == totals[-1] - (totals[-1] - 1 in totals)
    for puzzle in least, above, greatest, below:
        assert reference_verdicts(puzzle) == brute_force(puzzle)


@pytest.mark.parametrize(
    "generate",
    [
        lambda rng: game_in_progress(rng, 30, progress=0.5),
        lambda rng: expert_positions(rng, 5)[-1],
        lambda rng: scattered(rng, 30, shown=0.3, density=0.4),
        lambda rng: tight(rng, 30, greatest=True, off_by_one=True),
    ],
    ids=["game", "expert", "scattered", "tight"],
)
def test_a_generator_is_seeded_and_its_layout_fits(generate):
    puzzle = generate(Random(1))
    assert puzzle == generate(Random(1)) != generate(Random(2))
    assert puzzle.layout <= set(cells_with(puzzle.rows, "H"))
    assert all(len(puzzle.layout & around) == clue for clue, around in clues(puzzle.rows))


def test_no_single_clue_shows_a_safe_cell_in_an_expert_position():
    for puzzle in expert_positions(Random(0), 30):
        assert (puzzle.position.width, puzzle.position.height, puzzle.position.mines) == (30, 16, 99)
        rules = clues(puzzle.rows)
        mined = set().union(*(around for clue, around in rules if clue == len(around)))
        assert not any(len(around & mined) == clue and around - mined for clue, around in rules)


@pytest.mark.parametrize("progress", [0.3, 0.9, 1])
def test_a_game_is_played_as_far_as_asked(progress):
    puzzle = game_in_progress(Random(0), 30, progress)
    assert len(clues(puzzle.rows)) >= progress * (900 - len(puzzle.layout))


def test_the_spiral_is_one_long_region():
    (region,) = find_regions([list(row) for row in region_board(Random(0), 41, "spiral")], paths=True)
    assert len(region.path) > region.size * 0.8


def test_the_check_fails_on_every_changed_verdict():
    puzzle = tight(Random(3), 7, greatest=False, off_by_one=True)
    right = reference_verdicts(puzzle)
    assert set(right.values()) == set("SM?")
    assert check_verdicts(puzzle, right).fault is None
    for (row, column), mark in right.items():
        for wrong in set("SM?~") - {mark}:
            fault = check_verdicts(puzzle, right | {(row, column): wrong}).fault
            assert fault.startswith(f"row {row}, column {column} ")
    assert "has no verdict" in check_verdicts(puzzle, {}).fault
    assert "is not hidden" in check_verdicts(puzzle, right | {(9, 9): "S"}).fault


def test_cells_beyond_the_reference_are_counted_and_still_held_against_the_layout(monkeypatch):
    monkeypatch.setattr(sweep, "MAX_STATES", 0)
    puzzle = Puzzle(("H1HH",), frozenset({(0, 0)}))
    check = check_verdicts(puzzle, {(0, 0): "?", (0, 2): "?", (0, 3): "M"})
    assert (check.checked, check.cells) == (2, 3)
    assert check.fault == "row 0, column 3 is M, against the hidden layout"


def test_a_layout_that_does_not_fit_is_refused():
    with pytest.raises(ValueError, match="does not fit"):
        reference_verdicts(Puzzle(("1H",), frozenset()))


def test_the_capture_check_fails_on_a_wrong_board():
    rows = ("XXO", "XOX", "XXX")
    assert check_capture(rows, ("XXO", "XXX", "XXX")).fault is None
    assert "row 1, column 1" in check_capture(rows, rows).fault
    assert "row 0, column 2" in check_capture(rows, ("XXX",) * 3).fault
    assert "shape" in check_capture(rows, rows[:2]).fault
