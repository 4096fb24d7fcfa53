"""The generators, the reference and the checks, against brute force."""

from itertools import combinations, product
from random import Random

import pytest

from gridproof.regions import find_regions
from gridproof_bench.checks import check_attempt, check_capture, check_verdicts
from gridproof_bench.contenders import Attempt
from gridproof_bench.generators.field import laid, showing
from gridproof_bench.generators.games import expert_positions, game_in_progress
from gridproof_bench.generators.patterns import PATTERNS, patterned
from gridproof_bench.generators.scatter import scattered, tight
from gridproof_bench.generators.shapes import region_board
from gridproof_bench.puzzle import Puzzle, cells_with
from gridproof_bench.reference import clues as windows
from gridproof_bench.reference import sweep
from gridproof_bench.reference.equations import read_equations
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


def random_puzzle(rng, height, width, density, shown):
    mines = laid(rng, height, width, density)
    safe = [cell for cell in product(range(height), range(width)) if cell not in mines]
    return showing([cell for cell in safe if rng.random() < shown], mines, height, width)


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
        puzzle = random_puzzle(rng, height, width, density=rng.uniform(0, 0.6), shown=0.45)
        assert reference_verdicts(puzzle) == brute_force(puzzle), puzzle


def use_small_windows_only(monkeypatch, conflicts):
    monkeypatch.setattr(windows, "TILE", 2)
    monkeypatch.setattr(windows, "MARGINS", (1, 2))
    monkeypatch.setattr(windows, "LARGEST_GROUP", 0)
    monkeypatch.setattr(windows, "CONFLICTS", conflicts)
    monkeypatch.setattr(sweep, "MAX_STATES", 0)


@pytest.mark.parametrize("conflicts", [1, 1000])
def test_what_windows_alone_say_matches_brute_force(monkeypatch, conflicts):
    use_small_windows_only(monkeypatch, conflicts)
    rng, said, left_out = Random(0), [], 0
    for _ in range(100):
        size = rng.choice([(2, 9), (3, 6), (1, 18)])
        puzzle = random_puzzle(rng, *size, density=rng.uniform(0.1, 0.6), shown=0.5)
        found, right = reference_verdicts(puzzle), brute_force(puzzle)
        assert found.items() <= right.items(), puzzle
        said += found.values()
        left_out += len(right) - len(found)
    assert set(said) == set("SM?")
    assert 0 < left_out < len(said) / 2


@pytest.mark.parametrize("all_sites", [False, True])
@pytest.mark.parametrize("pattern", PATTERNS)
def test_what_windows_alone_say_of_a_pattern_matches_the_sweep(monkeypatch, pattern, all_sites):
    puzzle = patterned(Random(0), 10, pattern, 0.4, all_sites)
    whole = sweep.Sweep(cells_with(puzzle.rows, "H"), read_equations(puzzle.rows))
    values = whole.values(1 << len(puzzle.layout))
    right = {cell: "?" if len(each) == 2 else "SM"[min(each)] for cell, each in values.items()}
    assert reference_verdicts(puzzle) == right
    use_small_windows_only(monkeypatch, conflicts=1000)
    assert set() < reference_verdicts(puzzle).items() <= right.items()


@pytest.mark.parametrize(
    ("pattern", "rows"),
    [
        ("lattice", "HHHH H0H0 HHHH H0H0"),
        ("bricks", "0H0H HHHH H0H0 HHHH"),
        ("checker", "0H0H H0H0 0H0H H0H0"),
        ("stripes", "HHHH 0000 HHHH 0000"),
        ("diagonals", "0HH0 HH0H H0HH 0HH0"),
    ],
)
def test_clues_lie_on_the_pattern(pattern, rows):
    assert patterned(Random(0), 4, pattern, density=0).rows == tuple(rows.split())
    sites = set(cells_with(rows.split(), "0"))
    anywhere, all_sites = (patterned(Random(0), 4, pattern, 0.5, every) for every in (False, True))
    assert (len(anywhere.layout), len(all_sites.layout)) == (8, (16 - len(sites)) // 2)
    assert set(cells_with(anywhere.rows, "012345678")) == sites - anywhere.layout
    assert set(cells_with(all_sites.rows, "012345678")) == sites


@pytest.mark.parametrize(
    ("marks", "consistent", "share", "fault", "shortfall"),
    [
        ("??S", True, 1, None, None),
        ("?~S", True, 0.6, None, None),
        ("?~S", True, 0.7, None, "1 of 3 cells unresolved"),
        ("?~S", None, 0.6, None, "no layout found"),
        ("M~S", True, 0.6, "row 0, column 0 is M, but the reference says ?", None),
    ],
)
def test_too_few_verdicts_fall_short_and_are_not_wrong(marks, consistent, share, fault, shortfall):
    puzzle = Puzzle(("H1HH",), frozenset({(0, 0)}))
    answer = Attempt(dict(zip([(0, 0), (0, 2), (0, 3)], marks, strict=True)), consistent)
    check = check_attempt(puzzle, answer, share)
    assert (check.fault, check.shortfall, check.unresolved) == (fault, shortfall, marks.count("~"))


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
        lambda rng: patterned(rng, 30, "diagonals", density=0.35),
        lambda rng: patterned(rng, 30, "bricks", density=0.35, all_sites=True),
    ],
    ids=["game", "expert", "scattered", "tight", "pattern", "all sites"],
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
