"""The `gridproof` command. It parses options and formats what the engine returns."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from gridproof.support.garbage import collect_seldom

__all__ = ["main"]

_INTERRUPTED = 130


def main() -> None:
    """Run the command and exit: 0 if every board is `ok`, 1 if not, 2 for a wrong call, 130 after Ctrl-C."""
    collect_seldom()
    with interruptibly("gridproof"):
        from gridproof.cli.program import run

        status = run()
        gc.freeze()  # or Python would search every module for garbage as it exits
        sys.exit(status)


@contextmanager
def interruptibly(program: str) -> Iterator[None]:
    """End quietly on Ctrl-C. A command does its slow imports within this."""
    try:
        yield
    except KeyboardInterrupt:
        print(f"{program}: interrupted", file=sys.stderr)
        sys.exit(_INTERRUPTED)
