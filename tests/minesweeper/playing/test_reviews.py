"""The figures of a review, and the cost of its guesses, against plain twins."""

import csv
from contextlib import suppress
from itertools import product
from pathlib import Path
from random import Random

import pytest

import brute_force
import gridproof
from gridproof import BoardError, Deal, Game, Position, System, review
from gridproof.minesweeper.playing import comparing
from gridproof.support.deadlines import Stop, Unfinished
from gridproof.support.rectangles import with_marks

EXAMPLE = Path(__file__).parents[3] / "examples" / "game.json"


def guessing_game(board, seed):
    """It opens what is proved safe, and otherwise an undecided cell, mostly one without a mine."""
    random, game = Random(seed), Game.start(board, seed=seed).open((0, 0))
    while not game.result:
        verdicts = gridproof.prove(game.position)
        cells = verdicts.safe or verdicts.undecided - (game.deal.mines if random.random() < 0.8 else set())
        game = game.open(random.choice(sorted(cells)))
    return game


def plain_bbbv(game):
    """The 3BV, and how much of it is solved."""
    deal, size = game.deal, (game.deal.height, game.deal.width)
    safe = set(product(*map(range, size))) - deal.mines
    zeros = {cell for cell in safe if deal.number(cell) == 0}
    units = [{cell} for cell in safe - zeros if zeros.isdisjoint(brute_force.neighbours(*cell, *size))]
    while zeros:
        area = [zeros.pop()]
        for cell in area:
            area += (near := zeros.intersection(brute_force.neighbours(*cell, *size)))
            zeros -= near
        units.append(area)
    rows = game.position.rows
    return len(units), sum(all(rows[row][column].isdigit() for row, column in unit) for unit in units)


def outcomes(position, cell):
    """For each number that the cell can show: its chance, and the position then."""
    layouts = gridproof.probabilities(position, fractions=True).layouts
    for number in "012345678":
        after = Position(with_marks(position.rows, {cell: number}), position.mines)
        with suppress(gridproof.Inconsistent):
            yield gridproof.probabilities(after, fractions=True).layouts / layouts, after


def win_chance(position, cell):
    return sum(chance * gridproof.best_play(after).win_chance for chance, after in outcomes(position, cell))


def two_moves(position, cell):
    """The second move is mostly the safest cell, and partly the next safest."""
    total = 0
    for chance, after in outcomes(position, cell):
        grid, cells = gridproof.probabilities(after).grid, product(range(after.height), range(after.width))
        best, second, *_ = sorted(
            grid[row, column] for row, column in cells if after.rows[row][column] == "H"
        )
        total += chance * (1 - 0.8 * best - 0.2 * second)
    return total


@pytest.mark.parametrize("board", ["9x9x10", "8x5x12", "12x1x2", "16x16x30"])
def test_3bv_and_efficiency(board):
    for seed in range(10):
        game = guessing_game(board, seed)
        figures = review(game).figures
        assert (figures.bbbv, figures.bbbv_solved) == plain_bbbv(game)
        assert figures.efficiency == figures.bbbv_solved / len(game.moves)
        assert figures.duration is figures.bbbv_per_second is None


def test_a_guess_is_compared_with_the_players_own():
    kinds = set()
    for board, seed in [*product(["4x3x3", "4x4x4"], range(15)), *product(["7x4x4"], range(8))]:
        for move in review(guessing_game(board, seed)).moves:
            assert (move.advised is not None) == (move.graded.grade == "guess")
            if advised := move.advised:
                assert [advised.cell] == gridproof.next_moves(move.seen)
                assert advised.same == (advised.cell == move.cell) == (advised.measure is None)
                assert ("estimated" in move.text) == (advised.measure == "estimate")
                kinds.add((advised.measure, advised.cost > 0))
            if advised and not advised.same:
                twin = win_chance if advised.measure == "win" else two_moves
                assert advised.baseline == pytest.approx(twin(move.seen, advised.cell))
                assert advised.baseline - advised.cost == pytest.approx(twin(move.seen, move.cell))
    assert kinds >= {(None, False), ("win", False), ("win", True), ("estimate", True)}


def test_a_chord_of_several_guesses_costs_its_whole_risk():
    game = Game.start(Deal(2, 3, frozenset({(0, 1), (0, 2)}))).open((0, 0)).flag((0, 1)).open((0, 0))
    move = review(game).moves[-1]
    assert (move.advised.cell, move.advised.cost) == ((0, 2), pytest.approx(1 / 2 - 1 / 3))
    assert "lowered the chance of surviving this move from 50.0% to 33.3%" in move.text


def test_a_guess_keeps_its_grade_if_the_comparison_meets_a_limit(monkeypatch):
    def late(*_):
        raise Unfinished("the time ran out", Stop.TIME)

    monkeypatch.setattr(comparing, "choose", late)
    move = review(Game.start(Deal(2, 2, frozenset({(1, 1)}))).open((0, 0)).open((0, 1))).moves[-1]
    assert (move.graded.grade, move.advised) == ("guess", None)
    assert "A limit ran out" in move.text


def test_the_figures_in_the_terminal_the_record_and_the_table(gridproof_command, tmp_path):
    events = "1,5 lc (0 0)\n2,0 lr (0 0)\n3 rc (0 0)\n3 rr (0 0)\n4 lc (50 0)\n4.5 lr (50 0)\n"
    text = gridproof_command("review a.txt", a_txt=f"RawVF_Version: 1\nBoard:\n00*0\n{events}").out
    assert "3BV: 2 of 2 solved in 2.50 s, which is 0.80 3BV/s.\nEfficiency: 67%, with 3 clicks.\n" in text
    (record,) = gridproof_command("review a.txt --json --csv a.csv").records
    (row,) = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    figures = {"bbbv": 2, "bbbv_solved": 2, "duration": 2.5, "bbbv_per_second": 0.8, "clicks": 3}
    for name, value in (figures | {"efficiency": 2 / 3}).items():
        assert record[name] == float(row[name]) == value
    text = gridproof_command(f"review {EXAMPLE}").out
    assert "No time was recorded" in text
    assert "Wasted clicks may not" in text


def test_a_game_without_a_move_has_only_a_3bv():
    figures = review(Game.start(Deal(1, 4, frozenset({(0, 2)})))).figures
    assert (figures.bbbv, figures.bbbv_solved, figures.efficiency) == (2, 0, None)


def test_a_system_is_no_game_and_no_board_of_regions():
    system = System(["a"], [gridproof.exactly(1, ["a"])])
    with pytest.raises(BoardError, match="a Game or the path of a replay, not System"):
        review(system)
    (failure,) = gridproof.capture_many([system], jobs=1)
    assert failure.message.startswith("the board must be a list of rows, not ")
