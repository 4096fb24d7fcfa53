"""Grades, ratings and puzzles, each against a plain way to find them."""

from itertools import combinations, product
from random import Random

import pytest

import gridproof
from gridproof import (
    BoardError,
    Deal,
    OptionError,
    Position,
    Unfinished,
    generate,
    generate_puzzle,
    grade,
    rate,
)
from gridproof.support.rectangles import block, with_marks
from openings import position_after


def cells_of(height, width):
    return list(product(range(height), range(width)))


def layouts(position):
    size, rows = (position.height, position.width), position.rows
    hidden = [cell for cell in cells_of(*size) if rows[cell[0]][cell[1]] == "H"]
    clues = [
        (set(block(cell, *size)), int(rows[cell[0]][cell[1]])) for cell in set(cells_of(*size)) - set(hidden)
    ]
    each = map(set, combinations(hidden, position.mines))
    return hidden, [mines for mines in each if all(len(mines & near) == clue for near, clue in clues)]


def test_grades_are_those_of_brute_force():
    seen = set()
    for seed in range(60):
        deal = generate("4x4x4", seed=seed)
        position = position_after(
            deal, [deal.start, *Random(seed).sample(sorted(set(cells_of(4, 4)) - deal.mines), 2)]
        )
        hidden, fitting = layouts(position)
        chances = {cell: sum(cell in mines for mines in fitting) / len(fitting) for cell in hidden}
        safe = list(chances.values()).count(0)
        for cell, chance in chances.items():
            got, mark = (
                grade(position, cell),
                {0: "safe", 1: "mine"}.get(chance, "needless" if safe else "guess"),
            )
            assert (got.grade, got.safe_cells, got.status) == (mark, safe, "ok")
            assert (got.chance, got.best_chance) == pytest.approx((chance, min(chances.values())))
            assert bool(got.reasons.steps) == (mark != "guess")
            seen.add(mark)
    assert len(seen) == 4


def test_a_grade_without_a_total_or_without_time():
    assert (got := grade(Position(["1H", "HH"]), (0, 1))).grade == "guess"
    assert got.chance is got.best_chance is None
    got = grade(Position(["1HHH", "HHHH", "HH2H"], 3), (0, 1), time_limit=1e-9)
    assert (got.grade, got.status, "could not be graded" in got.text) == ("unresolved", "partial", True)
    for cell, cause in (((0, 0), "already open"), ((0, 2), "outside"), ("a", "a row and a column")):
        with pytest.raises(BoardError, match=cause):
            grade(Position(["1H"]), cell)


def test_a_batch_of_moves(gridproof_command):
    moves = ["[0, 1]", "[0, 2]", "[1, 2]", "[0, 0]", "[5, 5]", "null"]
    lines = "".join(f'{{"rows": ["1HH", "HHH"], "mines": 1, "move": {move}}}\n' for move in moves)
    run = gridproof_command("grade a.jsonl --json --reasons --output out --csv out.csv", a_jsonl=lines)
    assert [record["grade"] for record in run.records] == ["needless", "safe", "safe", None, None, None]
    assert [record["status"] for record in run.records[3:]] == ["error"] * 3
    assert run.records[1]["steps"][-1]["uses_count"]
    again = gridproof_command("grade a.jsonl --reasons --output out --resume")
    assert "Grades: 2 safe moves, 1 needless guess" in run.err
    assert "Grades: 2 safe moves, 1 needless guess" in again.err
    changed = gridproof_command("grade a.jsonl --reasons --output out --resume --move 1,1")
    assert "another input" in changed.err
    assert "What was provable instead" in gridproof_command("grade a.jsonl --move 0,1 --reasons").out


def clears(deal, most):
    """By trying every way to fill the cells of up to so many clues."""
    size, known = (deal.height, deal.width), {deal.start}
    while True:
        scopes = {frozenset(block(cell, *size)) - known for cell in known - deal.mines} - {frozenset()}
        found = set()
        for group in (group for count in range(1, most + 1) for group in combinations(scopes, count)):
            if len(group) == 1 or group[0] & group[1]:
                ways = product(*(combinations(scope, len(scope & deal.mines)) for scope in group))
                fillings = [set().union(*way) for way in ways]
                fitting = [
                    m for m in fillings if all(len(m & each) == len(each & deal.mines) for each in group)
                ]
                found |= {
                    cell for cell in frozenset().union(*group) if len({cell in m for m in fitting}) == 1
                }
            if found:
                break
        if not found:
            return known >= set(cells_of(*size)) - deal.mines
        known |= found


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_each_level_needs_what_it_says(difficulty):
    for seed in range(5):
        deal = generate("10x10x22", seed=seed, difficulty=difficulty)
        assert [clears(deal, 1), clears(deal, 2)] == [difficulty == "easy", difficulty != "hard"]
        assert (rate(deal).difficulty, min(rate(deal).clues, 3)) == (
            difficulty,
            "emh".index(difficulty[0]) + 1,
        )
        assert "guess" not in {turn.kind for turn in gridproof.play_through(deal)}


def test_ratings_of_any_boards():
    ratings = set()
    for seed in range(60):
        rating = rate(deal := generate("7x7x9", seed=seed, rule="modern"))
        assert rating.guess == any(turn.kind == "guess" for turn in gridproof.play_through(deal))
        assert [clears(deal, 1), clears(deal, 2)] == [
            rating.difficulty == "easy",
            rating.difficulty in ("easy", "medium"),
        ]
        ratings.add(rating.difficulty)
    assert ratings >= {None, "easy", "medium"}
    assert rate(Deal(1, 4, frozenset({(0, 1)}), (0, 0))) == gridproof.Rating(1, True, False)


@pytest.mark.parametrize("board", ["4x4x4", "5x3x7", "3x3x0", "3x3x8"])
def test_a_puzzle_has_one_solution_and_no_spare_clue(board):
    for seed in range(4):
        puzzle = generate_puzzle(board, seed=seed)
        hidden, fitting = layouts(puzzle)
        assert len(fitting) == 1
        for clue in set(cells_of(puzzle.height, puzzle.width)) - set(hidden):
            assert len(layouts(Position(with_marks(puzzle.rows, {clue: "H"}), puzzle.mines))[1]) > 1


def test_a_puzzle_goes_to_puzz_link_with_a_word_on_its_total(gridproof_command):
    for seed in range(8):
        puzzle = gridproof_command(f"generate --puzzle --board 25x3x12 --seed {seed}").out
        link = gridproof_command("convert a.txt --to puzzlink", a_txt=puzzle)
        bare = gridproof.parse(link.out)
        assert bare == Position(gridproof.parse(puzzle).rows)
        assert ("total of 12 mines is needed" in link.err) == bool(gridproof.prove(bare).undecided)
    assert gridproof.parse(gridproof.dumps(wide := Position(["H" * 45 + "S"]), "puzzlink")) == wide


def test_what_cannot_be_made_ends_with_the_reason():
    with pytest.raises(Unfinished, match="found no hard 4x4x1 board"):
        generate("4x4x1", difficulty="hard", tries=5)
    with pytest.raises(Unfinished, match="time limit"):
        generate_puzzle("50x50x500", time_limit=1e-6)
    with pytest.raises(Unfinished, match="time limit"):
        generate("expert", difficulty="easy", time_limit=1e-9)
    with pytest.raises(OptionError, match="difficulty"):
        generate("expert", difficulty="evil")
