import json
import os
from typing import NamedTuple
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from gridproof.cli.program import run
from gridproof_bench import browser

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(autouse=True, scope="session")
def full_width():
    """On Windows, Rich takes captured output for an old console, and leaves its last column empty."""
    with mock.patch("rich.console.detect_legacy_windows", return_value=False):
        yield


@pytest.fixture
def gridproof_command(capsys, monkeypatch, tmp_path):
    """Runs the command in an empty folder and 80 columns. Keywords are files to write there first."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def command(line, **files):
        for name, text in files.items():
            (tmp_path / name.replace("_", ".")).write_text(text, encoding="utf-8")
        return Run(run(line.split()), *capsys.readouterr())

    return command


@pytest.fixture(scope="session")
def needs_browser():
    if reason := browser.missing():
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(reason)
