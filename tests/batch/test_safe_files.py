"""No command replaces its input, or any other file unasked; and what is resumed is what was begun."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import gridproof
from gridproof.batch.labels import BoardFile
from gridproof.support.files import Guard
from platforms import not_under_wine

STORED = Path(__file__).parent / "stored"
EXAMPLES = Path(__file__).parents[2] / "examples"
BOARD = '{"id": "a", "rows": ["F1H"], "mines": 1, "move": [0, 2]}\n'


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def records(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


@pytest.fixture
def folder(gridproof_command):
    os.makedirs("shots")
    shutil.copy(EXAMPLES / "screenshot.png", "shots/2.png")
    Path("a.txt").write_text("1H\n")
    Path("deal.txt").write_text("# gridproof deal, version 1\n1*\n")
    Path("guess.py").write_text("def guess(position): ...\n")
    os.link("a.txt", "hard.txt")
    os.makedirs("data")
    np.save("data/status.npy", np.zeros((1, 1, 1), int))


@pytest.mark.parametrize(
    "command",
    [
        "prove shots --output s.jsonl --resume --picture shots/{n}.png",
        "prove shots --overwrite --picture shots/{n}.png",
        "prove shots/2.png --overwrite --picture ./shots/../shots/{n}.png",
        "prove a.txt --overwrite --output hard.txt",
        "prove a.txt --overwrite --csv hard.txt",
        "analyze a.txt --strategy guess.py:guess --overwrite --output guess.py",
        "export a.txt --to opb --overwrite --output a.txt",
        "play --layout deal.txt --overwrite --positions deal.txt",
        "label data/status.npy --overwrite --output data",
    ],
)
def test_an_input_is_never_replaced(gridproof_command, folder, command):
    before, run = files(), gridproof_command(command)
    assert (run.status, "is an input" in run.err) == (2, True)
    assert files() == before


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("prove a.txt --output o --resume --picture p{n}.svg", "p1.svg"),
        ("prove a.txt --output o --resume --picture p{n}.png", "p1.png"),
        ("prove a.txt --csv c", "c"),
        ("export a.txt --to opb --output f", "f"),
        ("play --board 3x3x1 --positions p", "p"),
        ("generate --positions 1 --output .", "layouts.npy"),
        ("label data/status.npy --output .", "label.json"),
        ("label data/status.npy --output . --resume", "verdicts.npy"),
    ],
)
def test_another_file_goes_only_with_overwrite(gridproof_command, folder, command, name):
    Path(name).write_text("mine")
    Path("label.draft").write_text("mine too")
    before, run = files(), gridproof_command(command)
    assert (run.status, f"{name} exists" in run.err, files() == before) == (2, True, True)
    assert gridproof_command(f"{command.replace('--resume', '')} --overwrite").status == 0
    assert (Path(name).read_bytes() != b"mine", Path("label.draft").read_text()) == (True, "mine too")


@not_under_wine("os.symlink makes no link")
@pytest.mark.parametrize("command", ["prove a.txt --output loop", "export a.txt --to opb --output loop/a"])
def test_a_place_that_cannot_be_written_is_named(gridproof_command, monkeypatch, command):
    monkeypatch.setattr("sys.stdout.fileno", lambda: os.open(os.devnull, os.O_WRONLY), raising=False)
    os.symlink("loop", "loop")
    assert " to loop" in gridproof_command(command, a_txt="1H").err


@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_its_own_pictures_are_neither_inputs_nor_in_the_way(gridproof_command, suffix):
    for _ in range(2):
        run = gridproof_command(f"prove . --output o --resume --picture {{n}}.{suffix}", a_txt="1H")
        assert (run.status, "1 board: 1 ok" in run.err) == (0, True)
        Path("o").write_text("")


@pytest.mark.parametrize("name", ["a.txt", "a.mine", "a.json", "a.svg", "a.png", "a.game"])
def test_python_replaces_only_a_file_of_the_same_kind(tmp_path, name):
    position, path = gridproof.Position(["1H"], 1), tmp_path / name

    def save(**options):
        if name == "a.game":
            return gridproof.save_game(gridproof.Game.start("beginner").open((0, 0)), path, **options)
        if name in ("a.svg", "a.png"):
            return gridproof.picture(position).save(path, **options)
        return gridproof.save(position, path, **options)

    path.write_text("mine")
    with pytest.raises(gridproof.OptionError, match="overwrite=True"):
        save()
    assert path.read_text() == "mine"
    save(overwrite=True)
    save()
    assert (list(tmp_path.iterdir()), path.read_bytes() != b"mine") == ([path], True)


@pytest.mark.parametrize("command", ["prove a.txt --csv", "prove a.txt --output", "play --positions"])
def test_two_runs_never_share_a_file(gridproof_command, command):
    with Guard().opened("taken"):
        run = gridproof_command(f"{command} taken --overwrite", a_txt="1H")
    assert (run.status, "another run is writing" in run.err) == (2, True)


@pytest.mark.parametrize(
    ("first", "then", "refused"),
    [
        ("analyze", "--estimate", "estimate false, not true"),
        ("analyze --estimate --seed 4", "--seed 5", "seed 4, not 5"),
        ("analyze --estimate --seed 4 --flags trust", "", None),
        ("prove --encoding adder --no-presolve --time-limit none", "--encoding adder", None),
        ("prove --encoding adder", "--encoding bdd", 'clue_encoding "adder", not "bdd"'),
        ("prove --backend csp", "", None),
        ("prove", "--time-limit none", "time_limit 60.0, not null"),
        ("prove", "--no-counter", "counter true, not false"),
        ("explain --cell 0,2", "", None),
        ("sample --samples 3 --seed 1", "--seed 1", None),
    ],
)
def test_a_resumed_run_keeps_its_options(gridproof_command, first, then, refused):
    gridproof_command(f"{first} a.jsonl --output o", a_jsonl=BOARD)
    run = gridproof_command(f"{first.split()[0]} a.jsonl --output o --resume {then}", a_jsonl=2 * BOARD)
    one, *others = (record["options"] for record in records("o"))
    assert (run.status, others) == ((2, []) if refused else (0, [one]))
    assert (refused or "") in run.err


def test_a_file_of_results_cannot_make_code_run(gridproof_command):
    gridproof_command("analyze a.jsonl --output o", a_jsonl=BOARD, sent_py="open('ran', 'w').close()")
    Path("o").write_text(Path("o").read_text().replace('"default"', '"sent.py"'))
    assert "give that again" in gridproof_command("analyze a.jsonl --output o --resume").err
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "stored", sorted(STORED.glob("*/*.jsonl")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_the_results_of_each_release_resume(gridproof_command, stored):
    shutil.copytree(stored.parent, ".", dirs_exist_ok=True)
    proofs = "--certificate proofs" if stored.stem in ("prove", "verify") else ""
    command = f"{stored.stem} a.jsonl --output {stored.name} --resume {proofs}"
    if stored.stem == "analyze":
        assert gridproof_command(f"{command} --estimate", a_jsonl=2 * BOARD).status == 2
    assert gridproof_command(command, a_jsonl=2 * BOARD).status == 0
    old, new = records(stored.name)
    assert Path(stored.name).read_text().startswith(stored.read_text())
    assert old["options"].items() <= new["options"].items()
    assert all(new[name] == old[name] for name in old.keys() - {"options", "seconds", "text"})


@pytest.mark.parametrize("command", ["prove", "verify"])
@pytest.mark.parametrize("suffix", [".pbp", ".opb", ".layouts"])
def test_a_damaged_certificate_is_not_resumed_as_ok(gridproof_command, command, suffix):
    gridproof_command("prove a.txt --certificate proofs", a_txt=(EXAMPLES / "expert.mine").read_text())
    line = f"{command} a.txt --certificate proofs --output o --resume"
    assert [gridproof_command(line).status for _ in range(2)] == [0, 0]
    next(Path("proofs").glob(f"*{suffix}")).write_text("")
    run = gridproof_command(line)
    assert (run.status, "does not agree with its certificate" in run.err) == (2, True)


def test_labels_of_version_1_go_on_with_trusted_flags(gridproof_command):
    shutil.copytree(STORED / "1857822", ".", dirs_exist_ok=True)
    whole = np.load("labels/verdicts.npy")
    np.save("labels/status.npy", np.zeros(1, np.uint8))
    assert gridproof_command("label boards.npy --mines 1 --output labels --resume --flags check").status == 2
    assert (
        "1 from the earlier run"
        in gridproof_command("label boards.npy --mines 1 --output labels --resume").err
    )
    assert np.load("labels/verdicts.npy").tolist() == whole.tolist() == [[[1, -1, 0]]] * 2


def test_labels_of_version_2_resume(gridproof_command):
    shutil.copytree(STORED / "labels2", ".", dirs_exist_ok=True)
    np.save("b.npy", np.array([[[-2, 1, -1]]] * 2, "i1"))
    assert "2 from the earlier run" in gridproof_command("label b.npy --mines 1 --output . --resume").err


def test_the_same_bytes_of_another_type_are_other_boards(gridproof_command):
    np.save("b.npy", boards := np.array([[[1, -1]]], np.int8))
    gridproof_command("label b.npy --output out")
    np.save("b.npy", boards.view(np.uint8))
    assert "other boards" in gridproof_command("label b.npy --output out --resume").err


@pytest.mark.parametrize("in_place", [True, False])
def test_a_file_that_changes_during_the_run_is_not_mixed(tmp_path, in_place):
    np.save(path := tmp_path / "b.npy", np.zeros((2, 1, 1), np.int8))
    os.utime(path, (0, 0))
    boards = BoardFile(str(path), None)
    first, _ = boards.block(0, 1)
    np.save(new := path if in_place else tmp_path / "new.npy", np.ones((2, 1, 1), np.int8))
    new.replace(path)
    assert first.tolist() == [[[0]]]
    with pytest.raises(gridproof.BoardError, match="changed during the run"):
        boards.block(1, 2)
