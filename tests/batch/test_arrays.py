"""Commands that read and write arrays: `label`, `generate --positions`, and stacks as input."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import brute_force
import gridproof
from gridproof.batch import labels
from gridproof.batch.array_files import ArrayFiles

NAMES = "verdicts", "probabilities", "status"
VERSION_1 = Path(__file__).parent / "labels1"


def holds(folder, expected):
    found = [np.load(Path(folder, f"{name}.npy")) for name in NAMES]
    return all(
        a.dtype == b.dtype and np.array_equal(a, b, equal_nan=True)
        for a, b in zip(found, expected, strict=True)
    )


@pytest.fixture
def boards(gridproof_command, monkeypatch):
    """Positions from beginner games, in data/boards.npy. They are labelled a few at a time."""
    monkeypatch.setattr(labels, "_BLOCK_CELLS", 1000)
    assert gridproof_command("generate --board beginner --positions 50 --seed 3 --output data").status == 0
    return np.load("data/boards.npy")


def test_generated_positions_fit_their_layouts_and_follow_the_seed(boards, gridproof_command):
    layouts = np.load("data/layouts.npy")
    assert boards.shape == layouts.shape == (50, 9, 9)
    assert len({board.tobytes() for board in boards}) > 45
    for board, layout in zip(boards, layouts, strict=True):
        assert layout.sum() == 10
        assert (board[layout] == -1).all()
        assert 10 < (board == -1).sum() < 81
        for cell in zip(*np.nonzero(board != -1), strict=True):
            assert board[cell] == sum(layout[near] for near in brute_force.neighbours(*cell, 9, 9))
    for seed in 3, 4:
        gridproof_command(f"generate --board beginner --positions 20 --seed {seed} --output {seed}")
        assert np.array_equal(np.load(f"{seed}/boards.npy"), boards[:20]) == (seed == 3)
    assert gridproof_command("generate --board beginner --positions 5 --output data").status == 2
    assert np.array_equal(np.load("data/boards.npy"), boards)


def test_a_folder_of_generated_positions_is_read_as_its_boards(boards, gridproof_command):
    run = gridproof_command("prove data --mines 10 --json")
    assert (run.status, len(run.records)) == (0, 50)
    np.save("data/games.npy", boards[:2].astype(np.int64))
    assert len(gridproof_command("prove data --mines 10 --json").records) == 52
    Path("data/boards.npy").unlink()
    assert "layouts.npy" in gridproof_command("prove data").err


@pytest.mark.parametrize("words", ["", "--threads 1", pytest.param("--jobs 2", marks=pytest.mark.slow)])
def test_the_command_writes_what_the_function_returns(boards, gridproof_command, words):
    run = gridproof_command(f"label data/boards.npy --mines 10 --output out {words}")
    assert (run.status, run.out) == (0, "")
    assert "50 boards: 50 ok" in run.err
    assert holds("out", gridproof.label(boards, 10))


def test_totals_come_from_a_file_or_an_archive_and_bad_boards_are_named(boards, gridproof_command):
    boards[3, 0, 0], totals = 77, [10] * 49 + [80]
    np.save("boards.npy", boards)
    np.save("totals.npy", totals)
    np.savez_compressed("both.npz", boards=boards, mines=totals, layouts=boards)
    for words in "boards.npy --mines totals.npy", "both.npz":
        run = gridproof_command(f"label {words} --output out --overwrite")
        assert run.status == 1
        assert "[3]: error: unknown value 77 at row 0, column 0" in run.err
        assert "[49]: inconsistent: " in run.err
        assert holds("out", gridproof.label(boards, totals))


def test_a_run_that_stops_anywhere_is_resumed(boards, gridproof_command, monkeypatch):
    expected, append = gridproof.label(boards, 10), ArrayFiles.append

    def stop_early(files, arrays):
        if files.boards > 20:
            files._files[1].seek(0, 2)
            files._files[1].write(b"torn")
            raise KeyboardInterrupt
        append(files, arrays)

    with monkeypatch.context() as patch:
        patch.setattr(ArrayFiles, "append", stop_early)
        with pytest.raises(KeyboardInterrupt):
            gridproof_command("label data/boards.npy --mines 10 --output out")
    assert holds("out", [each[:24] for each in expected])
    for words, cause in [
        ("--mines 10", "--overwrite"),
        ("--mines 11 --resume", "other boards or other totals"),
        ("--mines 10 --resume --flag -3", "made with flag -2, not -3"),
    ]:
        run = gridproof_command(f"label data/boards.npy --output out {words}")
        assert (run.status, cause in run.err) == (2, True), run.err
        assert holds("out", [each[:24] for each in expected])
    run = gridproof_command("label data/boards.npy --mines 10 --output out --resume")
    assert "24 from the earlier run" in run.err
    assert holds("out", expected)


def test_a_stored_folder_of_version_1_is_resumed(gridproof_command):
    shutil.copytree(VERSION_1, "old")
    run = gridproof_command("label old/boards.npy --mines 2 --output old --resume")
    assert "2 from the earlier run" in run.err
    assert holds("old", gridproof.label(np.load("old/boards.npy"), 2, flags="trust"))


@pytest.mark.slow
def test_a_killed_run_is_resumed(boards, gridproof_command):
    np.save("many.npy", many := np.tile(boards, (6000, 1, 1)))
    words, status = "label many.npy --mines 10 --output out --resume", Path("out/status.npy")
    with subprocess.Popen([sys.executable, "-m", "gridproof", *words.split()]) as process:
        while process.poll() is None and not (status.exists() and status.stat().st_size > 1000):
            time.sleep(0.001)
        process.kill()
    assert 0 < status.stat().st_size < len(many)
    subprocess.run([sys.executable, "-m", "gridproof", *words.split()], check=True)
    assert holds("out", [np.concatenate([each] * 6000) for each in gridproof.label(boards, 10)])


def test_no_boards_give_empty_files(gridproof_command):
    np.save("none.npy", none := np.zeros((0, 2, 3), int))
    assert gridproof_command("label none.npy --mines 1 --output out").status == 0
    assert holds("out", gridproof.label(none, 1))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.npy", "cannot read missing.npy"),
        ("text.npy", "not a .npy file"),
        ("short.npy", "cut short"),
        ("flat.npy", "boards have three"),
        ("floats.npy", "float64"),
        ("two.npz", 'name the one to be labelled "boards"'),
    ],
)
def test_a_file_that_is_no_stack_of_boards_is_refused(gridproof_command, name, cause):
    np.save("flat.npy", np.zeros((3, 3), int))
    np.save("floats.npy", np.zeros((3, 3, 3)))
    np.savez("two.npz", np.zeros((1, 1, 1), int), np.zeros((1, 1, 1), int))
    Path("short.npy").write_bytes(Path("floats.npy").read_bytes()[:-8])
    run = gridproof_command(f"label {name} --mines 1 --output out", text_npy="1H")
    assert (run.status > 0, cause in run.err) == (True, True), run.err
    assert not Path("out").exists()


def test_stacks_are_input_to_the_other_commands(boards, gridproof_command):
    boards[1, boards[1] == -1] = -2
    np.save("stack.npy", boards[:3])
    np.save("columns.npy", np.asfortranarray(boards[:3]))
    np.savez("stack.npz", boards=boards[:3], mines=[10, 11, 12], layouts=boards[:3])
    rows = [list(gridproof.Position.from_array(board).rows) for board in boards[:3]]
    for name, place, totals in [
        ("stack.npy", "", [None] * 3),
        ("columns.npy", "", [None] * 3),
        ("stack.npz", ":boards", [10, 11, 12]),
    ]:
        records = gridproof_command(f"prove {name} --json").records
        assert [(each["id"], each["rows"], each["mines"]) for each in records] == [
            (f"{name}{place}[{index}]", rows[index], totals[index]) for index in range(3)
        ]


def test_a_stack_that_is_cut_short_gives_its_whole_boards_and_an_error(boards, gridproof_command):
    Path("cut.npy").write_bytes(Path("data/boards.npy").read_bytes()[:-100])
    records = gridproof_command("prove cut.npy --json").records
    assert [each["status"] for each in records] == ["ok"] * 48 + ["error"]
    assert "cut short" in records[-1]["message"]
