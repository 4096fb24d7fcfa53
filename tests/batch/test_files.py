"""--output, --resume and --csv."""

import csv
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "gridproof"]


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return [row | {"seconds": 0} for row in csv.DictReader(file)]


@pytest.mark.parametrize("command", ["prove", "analyze"])
def test_a_file_cut_at_any_byte_resumes_to_the_same(gridproof_command, boards, timeless, command):
    boards(12)
    assert gridproof_command(f"{command} boards.jsonl --output whole --csv whole.csv --resume").status == 1
    data, part = Path("whole").read_bytes(), Path("part")
    end = data.index(b"\n")
    for cut in (0, 1, 30, end, end + 1, end + 2, len(data), *random.Random(0).sample(range(len(data)), 10)):
        part.write_bytes(data[:cut])
        Path("part.csv").write_bytes(Path("whole.csv").read_bytes()[: cut // 20 + 150 if cut > end else 0])
        run = gridproof_command(f"{command} boards.jsonl --output part --csv part.csv --resume")
        assert (run.status, run.out) == (1, "")
        assert "12 boards: 10 ok, 1 inconsistent, 1 error" in run.err
        assert part.read_bytes().startswith(data[: data.rfind(b"\n", 0, cut) + 1])
        assert (timeless(part), table("part.csv")) == (timeless(Path("whole")), table("whole.csv"))


@pytest.mark.parametrize("jobs", [[], ["--jobs", "2"]], ids=["alone", "workers"])
@pytest.mark.slow
def test_a_killed_batch_resumes_to_the_same(gridproof_command, boards, timeless, tmp_path, jobs):
    path, part = boards(2500), tmp_path / "part"
    command = [*COMMAND, "prove", "-", "--output", part, "--resume", *jobs]
    for wanted in (300_000, 600_000):
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0
        ) as process:
            try:
                for line in path.read_bytes().splitlines(keepends=True)[:-1]:  # so that it cannot finish
                    process.stdin.write(line)
                while not part.exists() or part.stat().st_size < wanted / (50 if jobs else 1):
                    assert process.poll() is None
                    time.sleep(0.01)
                assert (
                    "another run is writing"
                    in gridproof_command("prove boards.jsonl --output part --resume").err
                )
            finally:
                process.kill()
    assert part.read_bytes().count(b"\n") < 2500
    for each in (command, [*COMMAND, "prove", "-", "--output", "whole"]):
        subprocess.run(each, input=path.read_bytes(), stderr=subprocess.DEVNULL)
    assert timeless(part) == timeless(tmp_path / "whole")
    assert len(timeless(part)) == 2500


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("prove boards.jsonl", "exists"),
        ("prove boards.jsonl --resume --overwrite", "cannot go with"),
        ("prove boards.jsonl --resume --flags trust", 'flags "check", not "trust"'),
        ("prove boards.jsonl --resume --mines 9", "another input"),
        ("analyze boards.jsonl --resume --csv new.csv", "another command"),
        ("prove changed.jsonl --resume", "line 3"),
        ("prove short.jsonl --resume", "after the last board"),
        ("prove mistyped.jsonl --overwrite", "there is no mistyped.jsonl"),
        ("prove . --overwrite --csv boards.jsonl", "is an input"),
        ("prove out --overwrite", "must differ"),
        ("prove boards.jsonl --overwrite --csv no/folder.csv", "cannot write"),
    ],
)
def test_results_are_never_lost_silently(gridproof_command, boards, command, words):
    lines = boards(4).read_text().splitlines(keepends=True)
    gridproof_command("prove boards.jsonl --output out --csv out.csv", short_jsonl="".join(lines[:2]))
    Path("changed.jsonl").write_text("".join([*lines[:2], lines[2].replace("H", "F", 1), lines[3]]))
    Path("out").write_text(Path("out").read_text()[:-9])
    before = {path: path.read_bytes() for path in Path().iterdir()}
    run = gridproof_command(f"{command} --output out{'' if 'csv' in command else ' --csv out.csv'}")
    assert (run.status, words in run.err) == (2, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("text", ["my notes", "my notes\n", '{"rows": ["H"]}'])
def test_another_kind_of_file_is_not_resumed(gridproof_command, boards, text):
    boards(1)
    assert gridproof_command("prove boards.jsonl --output out --resume", out=text).status == 2
    assert Path("out").read_text() == text
    assert gridproof_command("prove boards.jsonl --output out --overwrite").status == 0
    assert json.loads(Path("out").read_text())["id"] == "b0"


def test_stored_results_of_version_1_resume(gridproof_command):
    stored = (Path(__file__).parent / "stored/first.jsonl").read_text()
    boards = '{"id": "a", "meta": {"k": 1}, "rows": ["1H"], "mines": 1}\n{"rows": ["H"]}\n'
    run = gridproof_command("prove a.jsonl --output out --resume", a_jsonl=boards, out=stored)
    assert (run.status, "1 from the earlier run" in run.err) == (0, True)
    assert Path("out").read_text().startswith(stored)


def test_results_inside_an_input_folder_are_not_read_as_boards(gridproof_command):
    for _ in range(2):
        run = gridproof_command("prove . --output z.jsonl --csv y.csv --certificate x --resume", a_txt="1H")
        assert (run.status, "1 board: 1 ok" in run.err) == (0, True)


def test_ids_stay_text_in_a_spreadsheet(gridproof_command):
    ids = ["=1+1", "+a", "-b", "@c", " =d", "\t=e", 'f,"g"\n=h', "\u00e9", -3, ["=i"], "\ud800", 'a;=1; "+2']
    text = "".join(json.dumps({"id": each, "rows": ["1HH"], "mines": 1}) + "\n" for each in ids)
    gridproof_command("analyze a.jsonl --csv s.csv --json", a_jsonl=text)
    rows = table("s.csv")
    expected = [
        "'=1+1",
        "'+a",
        "'-b",
        "'@c",
        "' =d",
        "\\t=e",
        'f,"g"\\n=h',
        "\u00e9",
        "-3",
        '["=i"]',
        "\\ud800",
        "a;'=1;' \"+2",
    ]
    assert [row["id"] for row in rows] == expected
    assert ",".join(map(str, rows[0].values())) == "1,'=1+1,ok,1,3,1,1,1,0,0,True,0.0,True,0.0,0,"


def test_capture_in_batches(gridproof_command):
    text = '{"rows": ["XXX", "XOX", "XXX"]}\n{"rows": []}\n{"rows": ["A"]}\n'
    for _ in range(2):
        gridproof_command("capture a.jsonl --jobs 2 --output o --csv s.csv --resume", a_jsonl=text)
        assert [(row["status"], row["captured"]) for row in table("s.csv")] == [
            ("ok", "1"),
            ("ok", "0"),
            ("error", ""),
        ]


@pytest.mark.skipif(os.name == "nt", reason="needs a device that is always full")
@pytest.mark.parametrize("option", ["--output", "--csv"])
def test_a_full_disk(boards, option):
    done = subprocess.run([*COMMAND, "prove", boards(3), option, "/dev/full"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (
        1,
        "gridproof: cannot write the results: No space left on device\n",
    )


@pytest.mark.parametrize("options", ["--json", "--json --jobs 2", ""])
def test_a_closed_pipe(tmp_path, options):
    (path := tmp_path / "a.jsonl").write_text('{"rows": ["1H"]}\n' * 5000)
    command = [*COMMAND, "prove", path, *options.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_a_summary_is_replaced_only_when_there_are_records_to_rebuild_it_from(gridproof_command, boards):
    boards(3)
    gridproof_command("prove boards.jsonl --output a --csv a.csv")
    before = Path("a.csv").read_bytes()
    assert "a.csv exists" in gridproof_command("prove boards.jsonl --output new --csv a.csv --resume").err
    assert (
        "b.csv exists"
        in gridproof_command("prove boards.jsonl --output a --csv b.csv --resume", b_csv="1,").err
    )
    Path("a.csv").write_bytes(before[:-70] + b"torn")
    gridproof_command("prove boards.jsonl --output a --csv a.csv --resume")
    assert Path("a.csv").read_bytes() == before
    assert not list(Path().glob(".*"))


def test_standard_input_is_not_overwritten(boards):
    before = (path := boards(2)).read_bytes()
    with path.open() as file:
        done = subprocess.run(
            [*COMMAND, "prove", "-", "--output", path, "--overwrite"], stdin=file, capture_output=True
        )
    assert (done.returncode, path.read_bytes()) == (2, before)


def test_resuming_needs_the_earlier_certificates_and_verify_does_not_read_them_as_boards(gridproof_command):
    gridproof_command("prove . --output o --certificate one", a_txt="1H")
    assert (
        "does not agree with its certificate"
        in gridproof_command("prove ./a.txt --output o --certificate two --resume").err
    )
    Path("o").unlink()
    assert gridproof_command("verify . --certificate one").status == 0
