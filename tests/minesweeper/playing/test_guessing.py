import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from unittest.mock import patch

import pytest
from test_optimal_play import plain_best, shown

import brute_force
import stuck
from gridproof import (
    STRATEGIES,
    BoardError,
    OptionError,
    Position,
    Strategy,
    advise,
    analyze,
    next_moves,
    prove,
)
from gridproof.core.counting.circuits import Effort
from gridproof.minesweeper.playing.deals import Size
from gridproof.minesweeper.playing.guessing import choose
from gridproof.minesweeper.playing.lookahead import LookAhead, candidates
from gridproof.minesweeper.playing.scout import Scout
from gridproof.minesweeper.playing.selfplay import Series
from gridproof.support.rectangles import with_marks

NO_SEARCH = replace(STRATEGIES["default"], search=0)


def counted(position):
    """The sheet with its proved cells given, after a scout has counted it."""
    sheet = prove(position)._marking().as_given()
    scout = Scout(sheet)
    return scout, sheet, scout.count(sheet).log_layouts


def settled(position):
    """The position with its proved cells given."""
    verdicts = prove(position)
    marks = dict.fromkeys(verdicts.safe, "S") | dict.fromkeys(verdicts.mined, "M")
    return Position(with_marks(position.rows, marks), position.mines)


def test_the_look_ahead_counts_as_brute_force_does_and_passes_over_only_dead_cells():
    looked_at = 0
    for case in stuck.for_a_guess(200):
        verdicts = prove(Position(*case))
        assert verdicts.undecided
        assert not verdicts.safe
        looked_at += assert_look_ahead(settled(Position(*case)))
    assert looked_at > 500


@patch.multiple("gridproof.minesweeper.playing.lookahead", _NEAR=0, _FAR=0, _SECOND=0)
def assert_look_ahead(position):
    scout, sheet, log_layouts = counted(position)
    rows, strategy = position.rows, Strategy(depth=1)
    hidden, layouts = brute_force.layouts(rows, position.mines)
    size = len(rows), len(rows[0])

    def parts(cell, among):
        split = {}
        for layout in among:
            if cell not in layout:
                split.setdefault(shown(layout, cell, size), []).append(layout)
        return list(split.values())

    cells = candidates(scout)
    for cell in set(hidden) - {sheet.cell(each.at) for each in cells}:
        touches_clue = any(rows[r][c].isdigit() for r, c in brute_force.neighbours(*cell, *size))
        assert len(parts(cell, layouts)) == 1 or not touches_clue
    for score in LookAhead(scout, strategy, sheet, log_layouts).ranked(cells, {}, 99) if cells else ():
        split = parts(opened := sheet.cell(score.at), layouts)
        assert (score.dead, score.safety) == (
            len(split) == 1,
            pytest.approx(sum(map(len, split)) / len(layouts)),
        )
        # The quick test may take a dead cell for live, so the best live cell gives only a lower bound.
        nexts = [[parts(cell, part) for cell in hidden if cell != opened] for part in split]
        live = sum(max((sum(map(len, each)) for each in one if len(each) > 1), default=0) for one in nexts)
        assert live / len(layouts) - 1e-9 <= score.outlook <= score.safety + 1e-9
    return len(cells)


def test_a_guess_that_is_taken_at_once_loses_nothing():
    kinds, series = Counter(), Series(Size.parse("7x6x11"), strategy="safest", keep_positions=True)
    for position in (position for number in range(1500) for position in series(number).positions):
        rows = list(settled(position).rows)
        if 3 <= "".join(rows).count("H") <= 8:
            scout, sheet, log_layouts = counted(position)
            strategy = replace(NO_SEARCH, search=3 * (kinds.total() % 2))
            choice = choose(scout, sheet, log_layouts, strategy)
            if choice.why in ("50/50", "region"):
                r, c = sheet.cell(choice.at)
                afters = (
                    [*rows[:r], f"{rows[r][:c]}{n}{rows[r][c + 1 :]}", *rows[r + 1 :]] for n in range(9)
                )
                wins = sum((plain_best(after, position.mines) or (0,))[0] for after in afters)
                assert wins == plain_best(rows, position.mines)[0]
            kinds[choice.why] += 1
    assert min(kinds["50/50"], kinds["region"]) > 3


@pytest.mark.parametrize(
    ("rows", "mines", "forced"),
    [
        (["HHMSHHHHHH", "1SMSHHHHHH"], 4, True),  # a pair between the wall and two mines
        (["HHMSHHHHHH", "1SHSHHHHHH"], 3, False),  # a cell at its end may yet tell them apart
    ],
)
def test_an_unavoidable_pair_goes_before_safer_cells(rows, mines, forced):
    advice = advise(Position(rows, mines), strategy=NO_SEARCH)
    assert (advice.moves == ((0, 0),), "50/50 that no later clue" in advice.text) == (forced, forced)


def test_the_player_in_a_game_moves_as_it_does_on_the_bare_position():
    """So two games that reach the same position get the same move: it can depend on nothing else."""
    seen, repeats = {}, 0
    for board, games in (("30x16x99", 6), ("8x8x14", 40), ("4x4x3", 15)):
        series = Series(Size.parse(board), keep_positions=True)
        for number in range(games):
            deal, played = series.deal(number), series(number)
            for position, following in pairwise([*played.positions, None]):
                ((row, column),) = moves = next_moves(position)
                repeats += position in seen
                assert list(advise(position).moves) == moves == seen.setdefault(position, moves)
                if following:
                    assert following.rows[row][column] == str(deal.number((row, column)))
                else:
                    assert ((row, column) in deal.mines) != played.won
    assert repeats > 10


def test_the_safest_strategy_and_why_the_default_differs():
    series, texts = Series(Size.parse("9x9x16"), keep_positions=True), []
    for position in (position for number in range(25) for position in series(number).positions):
        analysis = analyze(position)
        level, advice = analysis.odds.safest_guesses()[0], analysis.advice
        assert next_moves(position, strategy="safest")[0] in level.cells
        assert ("No cell is safer" in advice.text) == (advice.moves[0] in level.cells)
        assert all(each.chance == pytest.approx(analysis.odds.grid[each.cell]) for each in advice.options)
        texts.append(advice.text)
    assert any("is safer, at" in text and "surviving two is about" in text for text in texts)


def test_safe_cells_the_first_click_and_the_end():
    assert next_moves(Position(["0HH"])) == [(0, 1)]
    assert next_moves(Position(["1H"], 1)) == []
    expert = Position(["H" * 30] * 16, 99)
    assert [next_moves(expert, rule=rule) for rule in ("classic", "modern")] == [[(0, 0)], [(3, 3)]]


def test_without_a_total():
    assert next_moves(Position(["H1HH"]), density=0.1) == [(0, 3)]
    with pytest.raises(BoardError, match="needs the total"):
        next_moves(Position(["H1HH"]))
    assert analyze(Position(["H1HH"])).advice is None


def test_a_position_too_wide_to_look_ahead_gets_the_safest_cell(monkeypatch):
    position = settled(Position(*brute_force.random_position(random.Random(2), 12, 12, 100, 0.3)))
    monkeypatch.setattr("gridproof.core.counting.circuits._SWEEP_BOXES", 0)
    monkeypatch.setattr("gridproof.minesweeper.playing.scout.QUICK", Effort(0, 0))
    advice = advise(position)
    assert advice.moves[0] in analyze(position).odds.safest_guesses()[0].cells
    assert "too wide" in advice.text


def test_an_own_strategy():
    position = Position(["H1HH"], 2)
    assert next_moves(position, strategy=lambda _: (0, 2)) == [(0, 2)]
    for strategy in (lambda _: (0, 3), lambda _: None, "nobody", "nothing.py", 3):
        with pytest.raises(OptionError):
            next_moves(position, strategy=strategy)
