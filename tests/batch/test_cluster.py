"""Against a real Dask scheduler and two workers, on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import chores
import numpy as np
import pytest

import gridproof
from gridproof.support.workers.runner import Work, Workers
from platforms import not_under_wine

distributed = pytest.importorskip("distributed")
COMMAND = [sys.executable, "-m", "gridproof"]


def wait_for(condition):
    end = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.02)


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:

        def start(*words):
            command = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0"]
            environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
            process = stack.enter_context(
                subprocess.Popen(command, stderr=subprocess.DEVNULL, env=environment)
            )
            stack.callback(process.kill)
            return process

        note = tmp_path / "scheduler.json"
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", note)
        wait_for(lambda: note.exists() and note.read_text().endswith("}"))
        address = json.loads(note.read_text())["address"]
        workers = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers)


@pytest.mark.slow
def test_a_cluster_survives_a_worker_and_a_batch_survives_its_scheduler(cluster, boards, timeless, tmp_path):
    path, out, whole = boards(3000), tmp_path / "out", tmp_path / "whole"
    lines = path.read_bytes().splitlines(keepends=True)
    subprocess.run(
        [*COMMAND, "prove", "-", "--output", whole], input=b"".join(lines), stderr=subprocess.DEVNULL
    )
    results = gridproof.prove_many([gridproof.Position(["1H"])] * 3, scheduler=cluster.address)
    assert [each.rows for each in results] == [(".M",)] * 3

    def run_killing(victim, output):
        """The input is held back, so that the kill surely comes in the middle."""
        command = [*COMMAND, "prove", "-", "--output", output, "--scheduler", cluster.address]
        with (
            open(tmp_path / "errors", "w+") as errors,
            subprocess.Popen(command, stdin=subprocess.PIPE, stderr=errors) as batch,
        ):
            try:
                batch.stdin.write(b"".join(lines[:2000]))
                batch.stdin.flush()
                wait_for(lambda: output.exists() and output.stat().st_size)
                victim.kill()
                batch.communicate(b"".join(lines[2000:]), timeout=120)
            finally:
                batch.kill()
            errors.seek(0)
            return errors.read()

    assert "3,000 boards" in run_killing(cluster.workers[0], out)
    assert timeless(out) == timeless(whole)
    out.unlink()
    errors = run_killing(cluster.scheduler, out)
    assert "lost the Dask scheduler" in errors
    assert "Traceback" not in errors
    subprocess.run(
        [*COMMAND, "prove", "-", "--output", out, "--resume"],
        input=b"".join(lines),
        stderr=subprocess.DEVNULL,
    )
    assert timeless(out) == timeless(whole)


@pytest.mark.slow
def test_a_cluster_labels_an_array(cluster, gridproof_command, monkeypatch):
    monkeypatch.setattr("gridproof.batch.labels._WORKER_BLOCK_CELLS", 1000)
    gridproof_command("generate --board beginner --positions 100 --output data")
    run = gridproof_command(f"label data/boards.npy --mines 10 --output out --scheduler {cluster.address}")
    assert run.status == 0, run.err
    for name, expected in gridproof.label(np.load("data/boards.npy"), 10)._asdict().items():
        np.testing.assert_array_equal(np.load(f"out/{name}.npy"), expected)


@pytest.mark.slow
def test_a_cluster_plays_games_and_runs_a_study(cluster, gridproof_command):
    play = "play --board beginner --games 30 --json"
    here, there = (
        gridproof_command(line).records[0] for line in (play, f"{play} --scheduler {cluster.address}")
    )
    assert (there["games"], there["wins"], there["guesses"]) == (30, here["wins"], here["guesses"])
    study = "encodings --order row,component --family lattice --size 8 --seeds 2 --output study --scheduler"
    subprocess.run([sys.executable, "-m", "gridproof_bench", *study.split(), cluster.address], check=True)
    records = map(json.loads, Path("study/records.jsonl").read_text().splitlines())
    assert [record["status"] for record in records] == ["solved"] * 4


@pytest.mark.slow
def test_only_the_item_that_kills_its_worker_is_lost(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(chores.__file__).parent), prepend=os.pathsep)
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"allowed_failures": 0}}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as local:
        work = Work(chores.chore, chores.lost, len)
        results = list(Workers(scheduler=local.scheduler_address).run(work, ["late crash", "a", "b"]))
    assert results == ["late crash: each worker that took it died", "a", "b"]


def test_tls_without_certificates(gridproof_command):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        run = gridproof_command(
            f"prove a.txt --scheduler tls://127.0.0.1:{reserved.getsockname()[1]}", a_txt="1H"
        )
    assert (run.status, "distributed.comm.tls" in run.err) == (1, True)


@not_under_wine("Dask waits for ever for a clock as coarse as that of Windows")
def test_no_scheduler_there(gridproof_command, monkeypatch):
    monkeypatch.setattr("gridproof.support.workers.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        run = gridproof_command(
            f"prove a.txt --output o --overwrite --scheduler 127.0.0.1:{reserved.getsockname()[1]}",
            a_txt="1H",
            o="kept",
        )
    assert (run.status, "cannot reach a Dask scheduler" in run.err) == (1, True)
    assert Path("o").read_text() == "kept"


def test_without_dask(gridproof_command, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "gridproof[cluster]" in gridproof_command("prove a.txt --scheduler x", a_txt="1H").err
