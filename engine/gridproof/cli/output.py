"""Results to standard output; notes and errors to standard error."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from gridproof.cli.window import Window
from gridproof.formats import Entry
from gridproof.outcomes import Outcome, attempt
from gridproof.records import Record
from gridproof.shape import counted


class Output:
    """Writes each outcome as it comes, and keeps the tally for the exit status."""

    def __init__(
        self, as_json: bool, window: Window | None, record: Callable[[Any], Record], view: str
    ) -> None:
        """`view` names a module of `views`."""
        self._as_json, self._window, self._record, self._view = as_json, window, record, view
        self._statuses: Counter[str] = Counter()

    def write_all(self, entries: Iterable[Entry[Any]], job: Callable[[Any], Any]) -> int:
        """Run the job on each board, and return the exit status."""
        for entry in entries:
            self._write(attempt(entry, job))
        return self._finish()

    def _write(self, outcome: Outcome[Any, Any]) -> None:
        name = _name(outcome.entry.id)
        for note in outcome.entry.notes:
            _tell(f"{name}: note: {note}")
        if self._as_json:
            print(json.dumps(self._record(outcome)), flush=True)
        elif outcome.result is not None:
            from gridproof.cli.views.screen import Screen  # rich is slow to import

            if self._statuses:
                print()
            view = import_module(f"gridproof.cli.views.{self._view}")
            view.show(Screen(self._window), _printable(name), outcome.result, outcome.seconds)
        if outcome.message is not None:
            _tell(f"{name}: {outcome.status}: {outcome.message}")
        self._statuses[outcome.status] += 1

    def _finish(self) -> int:
        """Sum up a batch, and return the exit status."""
        boards = self._statuses.total()
        if boards > 1:
            tally = ", ".join(f"{number:,} {status}" for status, number in self._statuses.most_common())
            _tell(f"{counted(boards, 'board')}: {tally}")
        return int(boards != self._statuses["ok"])


def _name(identifier: object) -> str:
    return identifier if isinstance(identifier, str) else json.dumps(identifier, ensure_ascii=False)


def _printable(text: str) -> str:
    """Users' text must not steer the terminal, nor fail on one that lacks its characters."""
    escaped = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
    encoding = sys.stdout.encoding or "ascii"
    return escaped.encode(encoding, "backslashreplace").decode(encoding)


def _tell(text: str) -> None:
    print(_printable(text), file=sys.stderr, flush=True)
