import os
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from gridproof_bench.cli import main
from gridproof_bench.lab import instances


@pytest.fixture
def bench(tmp_path, monkeypatch):
    """Runs gridproof-bench in an empty folder. Splitting the line would eat backslashes."""
    monkeypatch.chdir(tmp_path)
    instances._entries.cache_clear()  # which lasts for a process, as a command does
    Path("wide.mine").write_text(f"50x1x10\n{'H' * 50}\n")
    return lambda command: CliRunner().invoke(main, command.replace(os.sep, "/"), catch_exceptions=False)


@pytest.fixture
def no_plots(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
