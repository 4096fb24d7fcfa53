"""Recorded games. The binary files are written here, by the library that also reads them."""

import json
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path
from random import Random

import ms_toollib
import pytest

import gridproof
from gridproof import BoardError, Game, review
from gridproof.formats.replays.rawvf import inputs_of
from gridproof.minesweeper.playing.figures import figures_of
from gridproof.minesweeper.playing.minefield import Minefield
from gridproof.minesweeper.playing.replays import replayed

VERSION_1 = Path(__file__).with_name("game1.json")


def numbers(deal):
    cells = ([deal.number((row, column)) for column in range(deal.width)] for row in range(deal.height))
    return [[-1 if cell == 9 else cell for cell in row] for row in cells]


def careless_game(seed):
    """It follows hints, flags at random, chords, and now and then guesses blindly."""
    random, game = Random(seed), Game.start("8x8x9", seed=seed, rule="modern").open((3, 3))
    while not game.result:
        cell = random.randrange(8), random.randrange(8)
        mark = game.position.rows[cell[0]][cell[1]]
        if mark.isdigit() or random.random() < 0.1:
            game = game.open(cell)
        else:
            game = game.flag(cell) if cell in game.deal.mines else game.follow(game.hint())
    return game


def mouse_events(game):
    buttons = {"click": "lc lr", "flag": "rc rr", "chord": "lc rc lr rr"}
    return [(event, cell) for action, cell in game.moves for event in buttons[action].split()]


def rawvf(game, cells=True):
    rows = "".join("".join("*" if cell < 0 else "0" for cell in row) + "\n" for row in numbers(game.deal))
    events = "".join(
        f"0.1 {event} {f'{column + 1} {row + 1} ' * cells}({16 * column + 8} {16 * row + 3})\n0.2 mv (1 1)\n"
        for event, (row, column) in mouse_events(game)
    )
    head = "RawVF_Version: Rev5\nPlayer: \x1b[2J\nWidth: 8\nHeight: 8\nMines: 9\n"
    return f"{head}Board:\n{rows}{'Events:' * cells}\n{events}"


def evf(game, path):
    video = ms_toollib.BaseVideo(numbers(game.deal), 16)
    for event, (row, column) in mouse_events(game):
        video.step(event, (16 * row + 8, 16 * column + 8))
    video.software, video.player_identifier, video.race_identifier = "a", "b", "c"
    video.unique_identifier, video.country, video.device_uuid = "d", "XX", list(range(32))
    video.generate_evf_v4_raw_data()
    path.write_bytes(bytes(video.raw_data))
    return path


def graded(result):
    moves = [(move.action, move.cell, move.graded.grade, move.risk, move.advised) for move in result.moves]
    return result.result, moves, result.figures.bbbv, result.figures.bbbv_solved, result.figures.clicks


def test_every_form_of_a_game_gets_the_same_review(tmp_path):
    kinds = set()
    for game in map(careless_game, range(12)):
        expected = review(game)
        gridproof.save_game(game, tmp_path / "own")
        for cells in (True, False):
            (tmp_path / f"raw{cells}").write_text(rawvf(game, cells), newline="\r\n")
        evf(game, tmp_path / "a.evf")
        for path in tmp_path.iterdir():
            assert graded(review(path)) == graded(expected), path
        assert expected.result == game.result
        assert expected.moves[0].graded.grade == "first"
        for move in expected.moves[1:]:
            if move.action == "click":
                assert move.graded.grade == gridproof.grade(move.seen, move.cell, flags="check").grade
        kinds |= {game.result, *(move.action for move in expected.moves)}
    assert kinds == {"won", "lost", "click", "chord"}


def test_the_buttons_do_what_they_do_in_the_library():
    for seed in range(150):
        random, deal = Random(seed), gridproof.generate("6x6x3", seed=seed)
        board, down, events = ms_toollib.MinesweeperBoard(numbers(deal)), set(), []
        for button in ["l", "l", *random.choices("lr", k=40)]:
            cell = (random.randrange(6), random.randrange(6)) if len(events) > 1 else deal.start
            if board.game_board_state < 3:
                events.append((button + "cr"[button in down], cell))
                board.step(*events[-1])
                down ^= {button}
        field = Minefield(deal, flags_hold=True)
        replay = replayed(field, inputs_of(events, lambda cell, board=field.board: board[cell].isdigit()))
        assert replay.result == {3: "won", 4: "lost"}.get(board.game_board_state)
        assert len(replay.moments) == board.lce + board.dce + (replay.result == "lost")
        figures = figures_of(replay)
        assert (figures.bbbv, figures.bbbv_solved) == (ms_toollib.cal_bbbv(numbers(deal)), board.bbbv_solved)
        if replay.result or "r" not in down:  # the library counts a press that may yet start a chord
            assert figures.clicks == board.left + board.right + board.double


def test_the_figures_of_a_binary_file_are_the_librarys(tmp_path):
    for game in map(careless_game, range(6)):
        video = ms_toollib.EvfVideo(str(path := evf(game, tmp_path / "a.evf")))
        video.parse()
        video.analyse()
        video.current_time = 1e6  # its figures are those at this moment
        expected = video.bbbv, video.bbbv_solved, video.cl, video.rtime
        assert astuple(review(path).figures) == pytest.approx(expected)


def test_a_stored_game_with_a_chord_on_a_wrong_flag(gridproof_command):
    result = review(VERSION_1)
    assert (result.avoidable, result.moves[-1].wrong_flags, result.moves[-1].hit) == (
        False,
        ((1, 1),),
        (2, 1),
    )
    assert result.survival == pytest.approx(1 / 8)
    assert "A chord on (2, 2) with a wrong flag at (1, 1)" in gridproof_command(f"review {VERSION_1}").out


def test_bad_replays_cost_only_themselves(gridproof_command, tmp_path):
    game = careless_game(1)
    whole, text = evf(game, tmp_path / "z.evf").read_bytes(), rawvf(game)
    (tmp_path / "a.evf").write_bytes(whole[:40])
    (tmp_path / "b.mvf").write_bytes(b"\x11M" + bytes(50))
    saved = json.loads(VERSION_1.read_text())
    files = {"c_rawvf": text[:-300], "d_txt": "1?\n", "e_json": json.dumps(saved | {"version": 2})}
    files |= {"f_json": json.dumps(saved | {"moves": [["click", 9, 0]]}), "g_txt": text + text[-900:]}
    run = gridproof_command("review . --json", **files)
    causes = [
        "cut short",
        "older than",
        "neither won nor lost",
        "no replay",
        "newer",
        "outside",
        "go on after",
    ]
    assert [cause in record["message"] for cause, record in zip(causes, run.records, strict=False)] == [
        True
    ] * 7
    assert (run.status, run.records[-1]["status"]) == (1, "ok")


def test_a_replay_that_aborts_the_library_leaves_no_file_behind(tmp_path):
    whole = evf(careless_game(1), tmp_path / "a.evf").read_bytes()
    (tmp_path / "a.evf").write_bytes(whole[:40])
    (tmp_path / "b.mvf").write_bytes(b"\x11M" + bytes(50))
    command = [sys.executable, "-m", "gridproof", "review", "."]
    assert "cut short" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.evf", "b.mvf"]


def test_question_marks_in_rawvf(tmp_path):
    events = "".join(f"0 {event} 3 1 (40 8)\n" for event in ["rc", "rr"] * 3 + ["lc", "lr"])
    (path := tmp_path / "a").write_text(f"RawVF_Version: 1\nMarks: On\nBoard:\n*00\n{events}")
    assert review(path).won
    path.write_text(path.read_text().replace("On", "Off"))
    with pytest.raises(BoardError, match="neither won nor lost"):
        review(path)
