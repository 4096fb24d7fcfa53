"""What a test may need of the system that it runs on."""

import ctypes
import os
import shlex
import sys

import pytest

PYTHON = shlex.quote(sys.executable)
"""A program that every system has, as a word of a command."""

WINDOWS = os.name == "nt"
WINE = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")


def not_under_wine(reason):
    return pytest.mark.skipif(WINE, reason=f"under wine, {reason}")
