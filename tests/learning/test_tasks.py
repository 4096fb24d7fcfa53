"""Tasks beside brute force, their split, and the marking of replies and of other people's keys."""

import json
import runpy
import shutil
from itertools import combinations, count, product
from pathlib import Path

import numpy as np
import pytest

from gridproof import OptionError, Position, Stop, Unfinished
from gridproof.learning import making, mark, split_of, tasks

STORED = Path(__file__).with_name("tasks1.jsonl")
TASK = {"id": 1, "rows": ["1HH", "11H"], "mines": 1}
KEY = '{"safe": [[0, 2], [1, 2]], "mined": [[0, 1]]}'


def forms(board):
    return [np.rot90(side, turns) for side in (board, board.T) for turns in range(4)]


def written(name, *records):
    Path(name).write_text("".join(f"{json.dumps(record)}\n" for record in records))


def by_brute_force(task):
    """What follows with the total and without, and the fewest sums at a time that reach all of it."""
    marks = {(r, c): each for r, row in enumerate(task["rows"]) for c, each in enumerate(row)}
    hidden = [cell for cell in marks if marks[cell] == "H"]
    layouts = np.array(list(product((0, 1), repeat=len(hidden))))
    meets = [
        layouts @ [max(abs(r - row), abs(c - column)) == 1 for r, c in hidden] == int(clue)
        for (row, column), clue in marks.items()
        if clue != "H"
    ] + [layouts.sum(axis=1) == task["mines"]]

    def proved(*conditions):
        left = layouts[np.all(conditions, axis=0)]
        return {at: left[0, at] for at in np.flatnonzero(left.min(axis=0) == left.max(axis=0))}

    key, known, allowed = proved(*meets), {}, np.ones(len(layouts), bool)
    for size in count():
        before = None
        while before != known:
            before = dict(known)
            for some in combinations(meets, size):
                known |= proved(allowed, *some)
            allowed = (layouts[:, list(known)] == list(known.values())).all(axis=1)
        if known == key:
            lists = [[list(hidden[at]) for at in key if key[at] == value] for value in (0, 1)]
            return lists, key != proved(*meets[:-1]), size


@pytest.mark.parametrize("options", [{}, {"difficulty": 0}, {"difficulty": 3}, {"needs_total": True}])
def test_keys_and_difficulties_are_those_of_brute_force(options):
    for task in tasks("4x3x3", 25, **options):
        lists, total, size = by_brute_force(task)
        assert ([task["safe"], task["mined"]], task["needs_total"]) == (lists, total)
        assert min(size, 3) == min(task["difficulty"], 3)
        assert size <= task["difficulty"]
        assert options.items() <= task.items()
        assert "\n".join(map(" ".join, task["rows"])) in task["prompt"]
        assert mark(task, json.dumps({"safe": task["safe"], "mined": task["mined"]})).reward == 1


def test_tasks_are_distinct_and_the_splits_never_meet():
    seen = {}
    for seed, split in enumerate(["train", "test"] * 2):
        boards = [Position(task["rows"]).to_array() for task in tasks("4x4x2", 60, split=split, seed=seed)]
        assert len({min(map(bytes, forms(board))) for board in boards}) == 60
        for form in (form for board in boards for form in forms(board)):
            assert seen.setdefault(bytes(form), split) == split == split_of(form)


def test_the_split_of_an_oblong_board_is_that_of_its_turns():
    for board in np.random.default_rng(0).integers(-1, 4, (100, 2, 5)):
        assert len({*map(split_of, forms(board)), split_of(np.where(board < 0, -2, board))}) == 1


def test_a_position_that_is_not_settled_is_no_task(monkeypatch):
    monkeypatch.setattr(making, "TIME_LIMIT", 1e-9)
    monkeypatch.setattr(making, "_PATIENCE", 100)
    with pytest.raises(Unfinished, match="found only 0"):
        next(tasks("6x6x6", difficulty=3))


@pytest.mark.parametrize("board", ["3x3x1", "3x3x0", "2x2x3"])
def test_too_many_tasks_is_an_error(board):
    with pytest.raises(Unfinished, match="of the 500 tasks asked for") as caught:
        list(tasks(board, 500))
    assert caught.value.stop is Stop.EFFORT


@pytest.mark.parametrize(
    "options", [{"board": "60x60x9"}, {"split": "dev"}, {"count": -1}, {"difficulty": 0, "needs_total": True}]
)
def test_a_bad_option_is_refused_at_once(options):
    with pytest.raises(OptionError):
        tasks(**options)


@pytest.mark.parametrize(
    "reply",
    [
        KEY,
        f"The 1 at (0, 0) sees only (0, 1).\n```json\n{json.dumps(json.loads(KEY), indent=2)}\n```\nDone.",
        f'<think>{{"safe": [], "mined": []}}</think><answer>{KEY}</answer>',
        f'Perhaps {{"safe": [[0, 1]], "mined": []}}. No.\n**Final answer:** {KEY} That is my final answer.',
        f"I should write {making.TEMPLATE}, so: {KEY}, and again {KEY}",
        "{'Mines': [(0, 1)], 'safe_cells': [(1, 2), (0, 2), (0, 2)], 'why': 'the corner'}",
        r'\boxed{\{"safe": [[0, 2], [1, 2]], "mined": [[0, 1]]\}}',
        "**Safe cells:** (0, 2) and (1, 2)\r\n**Mines:** (0, 1)",
        "Safe:\n- (0, 2)\n- (1, 2)\n\nMined:\n- (0, 1)\n",
        "Final answer: safe = [(0,2), (1,2)], mined = [(0,1)].",
    ],
)
def test_the_answer_is_found(reply):
    assert mark(TASK, reply).correct


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I think (0, 2).",
        "[[0, 1]]",
        KEY[:-5],
        f"{KEY} or rather {KEY[:-5]}",
        f'{KEY} or {{"safe": [], "mined": []}}',
        f"<think>{KEY}",
        f"{KEY}\nFinal answer: I cannot tell.",
        '{"safe": [[0, 2]], "bombs": [[0, 1]]}',
        '{"safe": [[0, 2]], "safe": [], "mined": []}',
        '{"safe": [[0, 2]], "mined": [[0, 2]]}',
        '{"safe": [[0, 2.5]], "mined": []}',
        '{"safe": [0, 2], "mined": []}',
        "Safe: (0, 2) or (1, 2)\nMines: (0, 1)",
        "Safe: (0, 2),\n(1, 2) maybe\nMines: (0, 1)",
        "Safe:\n- (0, 2)\n- 1, 2\nMines: (0, 1)",
        "Safe: (0, 2), (1, 2)\nThe mine is at (0, 1).",
        "Not safe: (0, 1)\nMines: (0, 1)",
        making.TEMPLATE,
        *(pytest.param(part * 30_000, id=f"many {part!r}") for part in ("{", "[(0,1),", ", ", "safe:", "\n")),
    ],
)
def test_a_doubtful_reply_is_unreadable(reply):
    marks = mark(TASK, reply)
    assert (marks.readable, marks.correct, marks.reward) == (False, False, 0)


def test_the_kinds_of_cell_are_kept_apart():
    task = {"rows": ["1HH", "HHH"], "mines": 1}
    marks = mark(task, '{"safe": [[0, 2], [0, 1], [0, 0], [-1, 2]], "mined": [[1, 2]]}')
    assert (marks.provable, marks.lucky, marks.wrong) == (((0, 2),), ((0, 1),), ((1, 2),))
    assert (marks.invalid, marks.missed, marks.reward) == (((-1, 2), (0, 0)), ((1, 2),), 0)
    assert mark(task, '{"safe": [[0, 2], [0, 1]]}').reward == 1 / 3
    assert mark(TASK, "So the mines are [(0, 1)].", asked=["mined"]).correct


@pytest.fixture
def command(gridproof_command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return gridproof_command


def records_of(name):
    return list(map(json.loads, Path(name).read_text().splitlines()))


def test_stored_tasks_keep_their_split_and_are_scored(command):
    first, second, third = stored = records_of(shutil.copy(STORED, "tasks.jsonl"))
    assert {split_of(Position(task["rows"])) for task in stored} == {"test"}
    right = json.dumps({"safe": first["safe"], "mined": first["mined"]})
    written("replies.jsonl", {"id": second["id"], "response": None}, {"id": first["id"], "reply": right})
    assert command("score tasks.jsonl replies.jsonl --output marks.jsonl").status == 0
    *marks, last = records_of("marks.jsonl")
    assert [each["reply"] for each in marks] == ["read", "unreadable", "missing"]
    assert {"tasks": 3, "correct": 1, "unreadable": 1, "missing": 1}.items() <= last["summary"][-1].items()
    assert last["summary"][-1]["interval"] == pytest.approx([0.0615, 0.7923], abs=1e-4)
    for place in "tasks.jsonl --overwrite", "replies.jsonl --overwrite", "marks.jsonl":
        assert command(f"score tasks.jsonl replies.jsonl --output {place}").status == 2
    written("later.jsonl", third | {"version": 2})
    assert command("score later.jsonl").status == 1


@pytest.mark.parametrize(
    "replies", [[{"id": 2, "reply": KEY}], [{"id": 1, "reply": KEY}] * 2, [{"reply": KEY}], [{"id": 1}]]
)
def test_a_reply_that_cannot_be_matched_is_an_error(command, replies):
    written("tasks.jsonl", TASK)
    written("replies.jsonl", *replies)
    assert command("score tasks.jsonl replies.jsonl").status == 1


@pytest.mark.parametrize("wrapped", [dict, json.dumps])
def test_an_audit_finds_what_a_key_lacks_and_what_it_cannot_claim(command, wrapped):
    inner = {"view": [["1", "X", "X", "X"], ["1", "1", "X", "X"]], "found": [[1, 3], [0, 2]]}
    written("theirs.jsonl", {"info": wrapped(inner)}, {"info": wrapped(inner | {"found": "?"})})
    options = "--field info.view --symbols X=H --mined info.found --output audit.jsonl"
    assert command(f"score theirs.jsonl {options}").status == 1
    audit, fault, _ = records_of("audit.jsonl")
    assert (audit["lucky"], audit["wrong"], audit["missed"]) == ([[1, 3]], [[0, 2]], [[0, 1]])
    assert "not a list of cells" in fault["message"]


def test_made_tasks_follow_the_seed_and_pass_their_audit(command):
    assert command("tasks --count 5 --seed 2 --output tasks.jsonl").status == 0
    assert records_of("tasks.jsonl") == list(tasks(count=5, seed=2))
    assert command("score tasks.jsonl --output audit.jsonl").status == 0
    assert records_of("audit.jsonl")[-1]["summary"][-1]["correct"] == 5


def test_generated_positions_have_a_split_and_a_game(command):
    assert command("generate --board 6x6x6 --positions 30 --split test --output data").status == 0
    boards, layouts, games = (np.load(f"data/{name}.npy") for name in ("boards", "layouts", "games"))
    assert list(map(split_of, boards)) == ["test"] * 30
    assert ((layouts[1:] == layouts[:-1]).all(axis=(1, 2)) == (games[1:] == games[:-1])).all()


@pytest.mark.slow
def test_the_example_learns():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/train.py"))
    weights = [example["train"](steps, np.random.default_rng(0)) for steps in (1, 200)]
    before, after = (example["wins_of"](each, 100) for each in weights)
    assert after > before + 10
