"""Parallel workers collect the tests each for itself, and refuse to run unless they agree."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


def names(hash_seed):
    listing = subprocess.run(
        [sys.executable, "-m", "pytest", "--collect-only", "--quiet", "-p", "no:cacheprovider"],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        capture_output=True,
        text=True,
        check=True,
    )
    return [line for line in listing.stdout.splitlines() if "::" in line]


@pytest.mark.slow
def test_names_and_order_depend_on_neither_the_clock_nor_the_process():
    first = names("1")
    assert any(Path(__file__).name in name for name in first)
    assert names("2") == first
