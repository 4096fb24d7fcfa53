"""Deals, self-play, generated boards, and their commands."""

import json
from collections import Counter
from itertools import product
from pathlib import Path
from random import Random

import pytest

import brute_force
from gridproof import (
    BoardError,
    Deal,
    OptionError,
    Score,
    Unfinished,
    generate,
    load_deal,
    play,
    play_through,
    prove,
    read_positions,
)
from gridproof.minesweeper.playing.deals import Size, dealt
from gridproof.minesweeper.playing.minefield import Minefield
from gridproof.minesweeper.playing.selfplay import Series
from openings import position_after

OWN = "def guess(position):\n    from gridproof import prove\n    return min(prove(position).undecided)\n"


@pytest.mark.parametrize(("rule", "layouts"), [("classic", 55), ("modern", 28)])
def test_deals_are_uniform_among_those_that_the_rule_allows(rule, layouts):
    seen = Counter(dealt(Size(4, 3, 2), rule, (0, 0), Random(seed)).mines for seed in range(100 * layouts))
    assert len(seen) == layouts
    assert all(Deal(3, 4, mines).number((0, 0)) < (9 if rule == "classic" else 1) for mines in seen)
    assert sum((times - 100) ** 2 / 100 for times in seen.values()) < layouts + 5 * (2 * layouts) ** 0.5


@pytest.mark.parametrize("board", ["1x7x3", "7x1x3", "6x5x20"])
def test_numbers(board):
    deal = generate(board)
    for cell in product(range(deal.height), range(deal.width)):
        around = len(deal.mines.intersection(brute_force.neighbours(*cell, deal.height, deal.width)))
        assert deal.number(cell) == (9 if cell in deal.mines else around)


@pytest.mark.parametrize("board", ["9x7x6", "1x9x2", "9x1x2", "4x4x7"])
def test_a_minefield_opens_what_a_plain_recursion_does(board):
    for seed in range(10):
        field, opened = Minefield(deal := generate(board, seed=seed)), []
        safe = sorted(set(product(range(deal.height), range(deal.width))) - deal.mines)
        for cell in Random(seed).sample(safe, len(safe)):
            field.play("click", cell)
            opened.append(cell)
            assert field.position == position_after(deal, opened)
            assert field.left == "".join(field.position.rows).count("H") - len(deal.mines)
        assert field.result == "won"


def test_the_incremental_table_guesses_only_where_the_prover_finds_nothing_safe():
    series = Series(Size.parse("12x10x25"), "modern", keep_positions=True)
    positions = [position for number in range(30) for position in series(number).positions]
    assert len(positions) > 30
    assert not any(prove(position).safe for position in positions)


def test_a_game_that_is_told_goes_as_one_that_is_not(monkeypatch):
    series = Series(Size.parse("8x8x13"), keep_positions=True)
    for number in range(24):
        monkeypatch.setattr("gridproof.minesweeper.playing.commentary._MOST_TOLD", 100 * (number % 2))
        played, turns = series(number), list(play_through(series.deal(number)))
        assert [turn.before for turn in turns if turn.kind == "guess"] == played.positions
        assert [turn.result for turn in turns] == [None] * (len(turns) - 1) + [
            "won" if played.won else "lost"
        ]
        assert all(set(turn.cells) <= prove(turn.before).safe for turn in turns if turn.kind == "proof")


def test_the_seed_decides_and_workers_change_nothing():
    here, there, other = (play("8x8x13", games=80, **more) for more in ({}, {"jobs": 2}, {"seed": 1}))
    assert (here.wins, here.guesses) == (there.wins, there.guesses) != (other.wins, other.guesses)


def test_the_interval():
    assert Score(100, 50, 0, 0).interval == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert Score(10, 0, 0, 0).interval == pytest.approx((0, 0.2775), abs=1e-4)


@pytest.mark.parametrize(
    "options",
    [
        {"board": "9x9"},
        {"board": "3x3x9"},
        {"board": "0x3x0"},
        {"board": "3000x3000x1"},
        {"board": "3x3x1", "rule": "modern"},
        {"rule": "other"},
        {"games": 0},
        {"strategy": lambda _: (0, 0), "jobs": 1},
    ],
)
def test_wrong_options(options):
    with pytest.raises(OptionError):
        play(**options)


@pytest.mark.parametrize(
    ("board", "options"),
    [("expert", {}), ("9x9x25", {"first": (8, 0)}), ("5x5x5", {"rule": "classic"}), ("1x1x0", {})],
)
def test_the_prover_clears_a_no_guess_board(board, options):
    for seed in range(4):
        deal = generate(board, seed=seed, no_guess=True, **options)
        assert (deal.size, deal.start) == (Size.parse(board), options.get("first", deal.start))
        assert deal == generate(board, seed=seed, no_guess=True, **options)
        opened = {deal.start}
        while safe := prove(position := position_after(deal, opened)).safe:
            opened |= safe
        assert "".join(position.rows).count("H") == len(deal.mines)


def test_when_there_is_no_such_board(gridproof_command):
    with pytest.raises(Unfinished, match="30 tries"):
        generate("2x2x1", no_guess=True, rule="classic", tries=30)
    run = gridproof_command("generate --board 2x2x1 --no-guess --rule classic --tries 30")
    assert (run.status, run.out, "needs no guess" in run.err) == (1, "", True)


def test_a_masked_tatham_id():
    deal = load_deal("9x9:0,0,me0691ca8a278f3c371688")
    mines = ["".join("01"[mark == "*"] for mark in row) for row in deal._solution.rows()]
    assert (len(deal.mines), deal.start, mines[:2]) == (35, (0, 0), ["000001111", "001101010"])


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.mbf", bytes([3, 2, 0, 2, 2, 0, 2, 1])),
        ("a.txt", b"3x2:u24\r\n"),
        ("a.txt", "# gridproof deal, version 1\r\n.2*\r\n02*\r\n".encode("utf-16")),
        ("a.json", b'{"format": "gridproof deal", "version": 1, "start": null, "layout": ["02*", "02*"]}'),
    ],
)
def test_layout_files_of_version_1(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert load_deal(tmp_path / name) == Deal(2, 3, frozenset({(0, 2), (1, 2)}))


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.mbf", bytes([3, 2, 0, 2, 2, 0]), "8 bytes"),
        ("a.mbf", bytes([3, 2, 0, 1, 3, 0]), "outside"),
        ("a.mbf", bytes([3, 2, 0, 2, 1, 0, 1, 0]), "twice"),
        ("a.txt", b"9x9n10#12345", "first click there"),
        ("a.txt", b"9x9:r10,u,abc", "first click there"),
        ("a.txt", b"3x2:0,0,u2", "2 hex digits"),
        ("a.txt", b"3x2:2,0,u24", "on a mine"),
        ("a.txt", b"# gridproof deal, version 1\n1*0", "touches 1"),
        ("a.txt", b"# gridproof deal, version 2\n1*1", "newer"),
        ("a.txt", b"1H\nHH", "not a layout"),
    ],
)
def test_broken_layout_files(tmp_path, name, data, words):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(BoardError, match=words):
        load_deal(tmp_path / name)


@pytest.mark.parametrize("form", ["", "--json"])
def test_a_generated_board_is_played_without_a_guess(gridproof_command, form):
    board = gridproof_command(f"generate --board 9x9x20 --no-guess --seed 3 {form}").out
    assert gridproof_command("play --layout a.txt", a_txt=board).out.endswith("Won, after 0 guesses.\n")


def test_generated_records_are_positions_too(gridproof_command):
    boards = gridproof_command("generate --board beginner --no-guess --boards 3 --json").out
    assert [
        bool(each["safe"]) for each in gridproof_command("prove a.jsonl --json", a_jsonl=boards).records
    ] == [True] * 3


def test_many_games_with_an_own_strategy_and_their_positions(gridproof_command):
    command = "play --board 6x6x8 --games 12 --strategy own.py --positions met.jsonl"
    (record,) = gridproof_command(f"{command} --jobs 2 --json", own_py=OWN).records
    assert (record["games"], record["interval"][0] <= record["wins"] / 12 <= record["interval"][1]) == (
        12,
        True,
    )
    assert len([entry.board for entry in read_positions("met.jsonl") if entry.board]) == record["guesses"]
    before = Path("met.jsonl").read_text()
    assert (gridproof_command(command).status, Path("met.jsonl").read_text()) == (2, before)
    assert f"Won {record['wins']} of 12 games" in gridproof_command(f"{command} --overwrite").out


def test_analyze_gives_advice(gridproof_command):
    board = json.dumps({"rows": ["12HHH", "3HHHH", *["HHHHH"] * 3], "mines": 5})
    assert "moves" not in gridproof_command("analyze a.jsonl --json", a_jsonl=board).records[0]
    (record,) = gridproof_command("analyze a.jsonl --json --advice").records
    assert record["moves"] == [record["advice"]["options"][0]["cell"]]
    out = gridproof_command("analyze a.jsonl").out
    assert f"Recommended move: {tuple(record['moves'][0])}" in out
    assert "Runners-up:" in out
    assert len(gridproof_command("analyze a.jsonl --json --advice --mines 4").records[0]["moves"]) == 17


def test_a_layout_is_not_read_as_a_position_nor_played_on_another_board(gridproof_command):
    run = gridproof_command("prove a.txt", a_txt=gridproof_command("generate").out)
    assert (run.status, "play --layout" in run.err) == (1, True)
    assert gridproof_command("play --layout a.txt --rule modern").status == 2


def test_after_a_time_out_nothing_is_said_to_be_unsafe(gridproof_command):
    out = gridproof_command("analyze a.mine --time-limit 1e-9", a_mine="3x2x1\n1HH\nHHH\n").out
    assert ("Nothing is proved safe so far" in out, "too wide" in out) == (True, False)
