"""The server as a process, spoken to over HTTP."""

import http.client
import io
import json
import random
import re
import select
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from itertools import product
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridproof
from brute_force import neighbours
from gridproof import Game, Position
from gridproof.support.english import percent
from gridproof.web import tasks
from gridproof.web.app import MOST_BYTES
from gridproof.web.games import game_record
from gridproof_bench.browser import served
from interrupting import interruptible, press_ctrl_c

FIVE = {"rows": ["12HHH", "3HHHH", "HHHHH", "HHHHH", "HHHHH"], "mines": 5}
JSON = {"Content-Type": "application/json"}
COMMAND = [sys.executable, "-m", "gridproof", "serve"]


def begin(address, path, body=None, headers=JSON):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
    data = body if body is None or isinstance(body, bytes) else json.dumps(body)
    connection.request("GET" if body is None else "POST", path, data, headers)
    return closing(connection)


def ask(address, path, body=None, headers=JSON):
    with begin(address, path, body, headers) as connection:
        response = connection.getresponse()
        content = response.read()
        return response.status, json.loads(content) if content.startswith(b"{") else content


@pytest.fixture(scope="module")
def hard():
    """A lattice of clues, which is far too wide to count."""
    source, cells = random.Random(0), list(product(range(200), repeat=2))
    mines = {(r, c) for r, c in cells if not r % 2 & c % 2 and source.random() < 0.5}
    marks = [
        str(len(mines.intersection(neighbours(r, c, 200, 200)))) if r % 2 & c % 2 else "H" for r, c in cells
    ]
    return {"rows": ["".join(marks[at : at + 200]) for at in range(0, len(marks), 200)], "mines": len(mines)}


def test_answers_are_those_of_the_command(server, gridproof_command):
    for route, more, line in (
        ("analyze", {}, "analyze"),
        ("explain", {"cell": [0, 2]}, "explain --cell 0,2"),
    ):
        (record,) = gridproof_command(f"{line} b.jsonl --json", b_jsonl=json.dumps(FIVE)).records
        status, answer = ask(server, f"/api/{route}", FIVE | more)
        shared = (record.keys() & answer.keys()) - {"seconds"}
        assert status == 200
        assert record.keys() - shared == {"version", "digest", "id", "meta", "options", "seconds"}
        assert {name: answer[name] for name in shared} == {name: record[name] for name in shared}


def answered(route, body):
    return tasks.answer(route, json.dumps(body).encode(), {}, 60).content.decode()


def test_advice_beside_a_known_safe_cell_is_the_engines():
    advice = gridproof.advise(Position(rows := ["1HH", "HHS"], 2))
    answer = json.loads(answered("advise", {"rows": rows, "mines": 2}))
    assert (answer["moves"], answer["advice"]["text"]) == ([list(advice.moves[0])], advice.text)
    assert "If you can still open (1, 2)" in advice.text


def test_no_route_trusts_a_flag_unless_it_is_told_to():
    board = {"rows": ["F1H"], "mines": 1, "cell": [0, 2], "format": "svg"}
    for route, unsure, on_trust in (
        ("analyze", "0 safe, 0 mined", "on trust"),
        ("explain", "(0, 2) can go either way", "(0, 2) is safe"),
        ("advise", "Guess (", "Open the 1 safe cell"),
        ("grade", "was a guess", "was proved safe"),
        ("write", "0 safe, 0 mined", "on trust"),
    ):
        assert unsure in answered(route, board)
        assert on_trust in answered(route, board | {"flags": "trust"})


@pytest.mark.parametrize("action", ["hint", "step", "sweep"])
def test_help_in_a_game_never_rests_on_a_flag(action):
    game = {"rows": ["F1H"], "mines": 1, "seed": 1, "rule": "classic", "no_guess": False, "layout": ["..*"]}
    hint = json.loads(answered("play", {"action": action, "game": game | {"flags": "trust"}}))["hint"]
    assert (hint["guess"], hint["known"], hint["steps"]) == (True, [], [])


def test_a_hint_starts_from_the_flags_that_are_proved_and_from_no_others():
    game = {"rows": ["1F1FF1H"], "mines": 2, "seed": 1, "rule": "classic", "no_guess": False}
    hint = json.loads(answered("play", {"action": "hint", "game": game | {"layout": [".*....*"]}}))["hint"]
    assert (hint["moves"], hint["known"], len(hint["steps"])) == ([[0, 3]], [[0, 1]], 1)


@pytest.mark.filterwarnings("ignore:.*the picture is unclear")
@pytest.mark.filterwarnings("ignore:input. the (picture is unclear|board may go on)")
def test_every_route_leaves_out_what_a_picture_left_in_doubt():
    seen = {"rows": ["01H", "12H", "HH1"], "mines": 2, "doubtful": [[1, 1]], "open_edges": ["top"]}
    sound = Position(["SSH", "1HH", "HH1"])
    for route in ("analyze", "explain"):
        answer = json.loads(answered(route, seen))
        assert (Position(answer["rows"], answer["mines"]), answer["seen"]) == (sound, seen["rows"])
    assert "needs the total" in answered("advise", seen)
    for format in ("text", "json", "link"):
        assert gridproof.parse(answered("write", seen | {"format": format})) == sound


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "example.test"}, 403),
        ({"Host": "127.0.0.1.example.test", "Origin": "http://127.0.0.1.example.test"}, 403),
        ({"Origin": "http://example.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_only_its_own_page_is_answered(server, headers, status):
    assert ask(server, "/api/analyze", FIVE, JSON | headers)[0] == status


def test_it_serves_only_its_own_files(server):
    assert ask(server, "/", headers={"Host": "example.test"})[0] == 403
    assert [ask(server, path)[0] for path in ("/", "/static/main.js", "/static/../app.py")] == [200, 200, 404]
    with begin(server, "/") as connection:
        assert connection.getresponse().headers["Content-Security-Policy"].startswith("default-src 'self';")


@pytest.mark.parametrize(
    ("route", "body", "status", "words"),
    [
        ("analyze", b"[" * 100_000, 400, "Expected `object`"),
        ("analyze", b'{"mines":' + b"[" * 100_000, 400, "a JSON object"),
        ("analyze", b" " * (MOST_BYTES + 1), 413, "limited to 16 MB"),
        ("analyze", {"rows": ["H" * 501] * 500}, 400, "the page takes 250,000"),
        ("analyze", {"rows": ["1x"]}, 400, "unknown symbol 'x' at row 0, column 1"),
        ("analyze", FIVE | {"flags": "maybe"}, 400, "unknown flags"),
        ("analyze", FIVE | {"doubtful": [[5, 0]]}, 400, "outside the board"),
        ("analyze", FIVE | {"open_edges": ["up"]}, 400, "Invalid enum value 'up'"),
        ("write", FIVE | {"open_edges": ["top"], "format": "mine"}, 400, "has an open edge"),
        ("explain", FIVE | {"cell": [9, 9]}, 400, "outside the board"),
        ("regions", {"rows": ["XZ"]}, 400, "unknown symbol 'Z'"),
        ("write", {"rows": ["1H"], "format": "mine"}, 400, "needs the total"),
        ("play", {"action": "start", "board": "600x600x1"}, 400, "the page takes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_requests_name_their_cause(server, route, body, status, words):
    got, answer = ask(server, f"/api/{route}", body)
    assert (got, answer["status"]) == (status, "error")
    assert words in answer["message"]


def test_a_text_is_never_taken_for_a_path_or_a_plugin(server, tmp_path):
    (board := tmp_path / "a.mine").write_text("2x1x1\n1H\n")
    (plugin := tmp_path / "p.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    raw = {"Content-Type": "application/octet-stream"}
    assert ask(server, f"/api/read?name={board}", str(board).encode(), raw)[1]["status"] == "error"
    assert ask(server, "/api/advise", FIVE | {"strategy": str(plugin), "encoding": str(plugin)})[0] == 200
    assert not (tmp_path / "ran").exists()


_VALUES = st.sampled_from(
    [None, True, -1, 3, 2.5, 10**30, "", "open", "svg", [], [0, 0], [""], [[]], ["HH"], {}]
)


@settings(max_examples=400)
@given(st.data())
def test_any_field_of_any_kind_gives_an_answer_or_a_refusal(data):
    state = {"rows": ["1H", "HH"], "mines": 1, "seed": 1, "rule": "classic", "no_guess": False}
    game = state | {"layout": ["..", ".*"], "hit": None}
    action = data.draw(st.sampled_from(["start", "open", "flag", "hint", "step", "sweep"]))
    body = state | {"cell": [0, 1], "flags": "trust", "format": "text", "kind": "position", "board": "3x3x1"}
    body |= {"action": action, "game": game, "doubtful": [[0, 0]], "open_edges": ["left"]}
    part = data.draw(st.sampled_from([body, game]))
    part[data.draw(st.sampled_from(sorted(part)))] = data.draw(_VALUES)
    for route in tasks.TAKES:
        reply = tasks.answer(route, json.dumps(body).encode(), {}, 10)
        assert reply.status_code in (200, 400)
        assert b"Error" not in reply.content


@pytest.mark.slow
def test_long_solves_block_nobody_and_end_with_their_request(hard):
    with served("--time-limit", "3600") as address:
        for _ in range(2):  # more in all than there are workers
            with ExitStack() as stack:
                waiting = [stack.enter_context(begin(address, "/api/analyze", hard)).sock for _ in range(3)]
                assert ask(address, "/")[0] == 200
                assert ask(address, "/api/analyze", FIVE)[1]["mined"] == [[1, 1], [2, 0], [2, 1]]
                assert not select.select(waiting, [], [], 0)[0]


@pytest.mark.slow
def test_time_is_limited(hard):
    with served("--time-limit", "0.05") as address:
        stalled = begin(address, "/api/analyze", b"{", JSON | {"Content-Length": "2"})
        endless = {"action": "start", "board": "300x300x60000", "no_guess": True}
        game = ask(address, "/api/play", endless)[1]["game"]
        assert ask(address, "/api/analyze", hard)[1]["status"] == "partial"
        status, answer = ask(address, "/api/play", {"action": "step", "game": game})
        assert (status, answer["message"][:27]) == (400, "no 300x300x60000 board that")
        with stalled as connection:
            response = connection.getresponse()
            assert response.status == 504
            assert b"no answer within 5.1 s, which is as long as this server waits" in response.read()


@pytest.mark.slow
def test_ctrl_c_ends_it_in_the_middle_of_a_solve(hard):
    with interruptible([*COMMAND, "--port", "0", "--time-limit", "3600"]) as process:
        address = process.stdout.readline().split()[3]
        assert urlsplit(address).hostname == "127.0.0.1"
        with begin(address, "/api/analyze", hard):
            ask(address, "/api/analyze", FIVE)
            press_ctrl_c(process)
            _, errors = process.communicate(timeout=60)  # the workers share this pipe, so they are gone
    assert (process.returncode, errors.strip()) == (130, "gridproof: interrupted")


def test_a_port_in_use(gridproof_command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = gridproof_command(f"serve --port {taken.getsockname()[1]}")
    assert run.status == 2
    assert "is in use, perhaps by another gridproof serve. Name another by --port" in run.err


def test_the_text_of_a_loss_by_a_chord_is_about_mines_that_the_board_shows():
    losses = 0
    for seed in range(60):
        game, source = Game.start("beginner", seed=seed, rule="modern").open((4, 4)), random.Random(seed)
        marks = {
            (row, column): game.position.rows[row][column] for row, column in product(range(9), repeat=2)
        }
        clue = source.choice([cell for cell, mark in marks.items() if mark in "123"])
        hidden = [cell for cell in neighbours(*clue, 9, 9) if marks[cell] == "H"]
        for cell in source.sample(hidden, int(marks[clue])):
            game = game.flag(cell)
        request = {"action": "open", "cell": clue, "game": game_record(game)["game"]}
        answer = json.loads(answered("play", request))
        if answer["result"] == "lost":
            losses += 1
            row, column = map(int, re.search(r"\((\d), (\d)\) was", answer["ending"][1]).groups())
            assert (row, column) in game.deal.mines
            assert str(tuple(answer["game"]["hit"])) in answer["ending"][1].split(". ")[-1]
    assert losses > 10


def test_a_tiny_chance_is_written_like_any_other():
    answer = answered("explain", {"rows": ["H" * 500] * 50, "mines": 1, "cell": [0, 0]})
    assert "= <0.1%." in json.loads(answer)["text"]


def test_a_chance_is_rounded_alike_everywhere(gridproof_command):
    board = {"rows": ["HHHH", "HHHH"], "mines": 1}
    (kind,) = json.loads(tasks.answer("analyze", json.dumps(board).encode(), {}, 60).content)["drawn"][
        "kinds"
    ]
    assert (kind["text"], kind["says"]) == ("13%", "12.5% chance of a mine")
    assert "13% 13%" in gridproof_command("analyze a.json", a_json=json.dumps(board)).out
    assert {percent(chance) for chance in (0.0625, 1 - 0.9375 - 1e-16)} == {"6.3%"}


def test_a_certificate_comes_with_its_record_and_its_checker(tmp_path):
    reply = tasks.answer("write", json.dumps(FIVE | {"format": "certificate"}).encode(), {}, 60)
    ZipFile(io.BytesIO(reply.content)).extractall(tmp_path)
    command = [sys.executable, "-I", "-S", "gridproof_check.py", "results.jsonl", "proofs"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
    assert json.loads((tmp_path / "results.jsonl").read_text())["rows"] == FIVE["rows"]
