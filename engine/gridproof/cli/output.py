"""Results to standard output; progress, notes and errors to standard error."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from importlib import import_module
from itertools import chain, islice
from time import monotonic
from typing import Any

from gridproof.batch.batch import Answer, Batch
from gridproof.cli.progress import progress
from gridproof.core.system import System
from gridproof.formats import Entry
from gridproof.formats.boards import Positions
from gridproof.formats.sources import unread
from gridproof.minesweeper.position import Position
from gridproof.render import summaries
from gridproof.render.outcome import Outcome
from gridproof.render.window import Window
from gridproof.support.deadlines import interruption
from gridproof.support.english import counted, escaped, name_of
from gridproof.support.errors import BoardError, OptionError
from gridproof_encodings import FormulaTooLarge

_WORTH_SHOWING = 1  # seconds. A board that Ctrl-C stops after longer is drawn, even if others are not.


class Output:
    """Shows each answer as it comes. Boards are not drawn if their answers go to a file."""

    def __init__(self, as_json: bool, window: Window | None) -> None:
        self._as_json, self._window = as_json, window
        self._draw = self._drawn = False

    def write_all(self, batch: Batch, view: str, how: dict[str, Any]) -> int:
        """Run the batch, sum it up, and return the exit status."""
        started, self._draw = monotonic(), not (self._as_json or batch.tabulated)
        with (
            interruption.heeded(),
            progress(
                lambda: sum(list(batch.statuses.values())), batch.count_boards, "boards", _stalled(batch)
            ),
            closing(batch.answers(self._as_json, self._draw)) as chunks,
        ):
            for chunk in chunks:
                if self._as_json and chunk:
                    print("\n".join([answer.line for answer in chunk]), flush=True)
                for answer in chunk:
                    if answer.notes or answer.outcome or answer.message is not None:
                        self._write(answer, view, how)
        boards = batch.statuses.total()
        if boards > 1 or batch.tabulated:
            tell(summed_up(batch.statuses, monotonic() - started, batch.resumed))
            if counts := {value: number for value, number in batch.summed.items() if value}:
                tell(f"Grades: {summaries.grades(counts)}")
        return int(batch.failed > 0)

    def _write(self, answer: Answer, view: str, how: dict[str, Any]) -> None:
        for note in answer.notes:
            tell(f"{name_of(answer.id)}: note: {note}")
        if (
            (outcome := answer.outcome)
            and (self._draw or (answer.cut_off and not self._as_json and outcome.seconds > _WORTH_SHOWING))
            and (outcome.result or outcome.conflict or outcome.entry.doubtful is not None)
        ):
            self._show(printable(name_of(answer.id)), outcome, view, how)
        if answer.message is not None and (not answer.cut_off or self._as_json or self._draw):
            tell(f"{name_of(answer.id)}: {answer.status}: {answer.message}")

    def _show(self, name: str, outcome: Outcome[Any, Any], view: str, how: dict[str, Any]) -> None:
        from gridproof.render.terminal import reading
        from gridproof.render.terminal.screen import Screen

        screen = Screen(self._window)
        if self._drawn:
            print()
        self._drawn = True
        if isinstance(outcome.entry.board, System) and view != "verification":
            from gridproof.render.terminal import systems

            return systems.show(screen, name, outcome, view, **how)
        if outcome.entry.doubtful is not None:
            reading.show(name, outcome.entry)
        if outcome.conflict and outcome.entry.board:
            from gridproof.render.terminal import conflict

            conflict.show(screen, name, outcome.entry.board, outcome.conflict)
        elif outcome.result:
            module = import_module(f"gridproof.render.terminal.{view}")
            module.show(screen, name, outcome.result, outcome.seconds, **how)
        reading.show_doubt(screen, outcome.entry)


def _stalled(batch: Batch) -> Callable[[float], str]:
    limit = f" of {batch.time_limit:g}" if batch.time_limit else ""
    hint = "; Ctrl-C shows what is proved" if batch.winds_down else ""
    return lambda seconds: f"this one: {seconds:.0f} s{limit}{hint}"


def summed_up(statuses: Mapping[str, int], seconds: float, resumed: int) -> str:
    """
    >>> summed_up({"error": 1, "partial": 0, "ok": 2}, 1.23, 0)
    '3 boards: 2 ok, 1 error (1.2 s)'
    """
    tally = ", ".join(f"{number:,} {status}" for status, number in (+Counter(statuses)).most_common())
    earlier = f"; {resumed:,} from the earlier run" if resumed else ""
    return f"{counted(sum(statuses.values()), 'board')}: {tally or 'none'} ({seconds:,.1f} s{earlier})"


def print_each(
    sources: Iterable[str],
    reading: dict[str, Any],
    text_of: Callable[[Entry[Position], Position], str],
    several: bool = False,
    write: Callable[[str], object] = lambda text: print(text, end="", flush=True),
) -> int:
    """Print a text for the one position or for `several`, and return the exit status."""
    kind = Positions(**reading)
    entries = (item.read() for source in sources for item in unread(source, kind))
    first = list(islice(entries, 2))
    if len(first) > 1 and not several:
        raise OptionError("this format holds one board, and the input has several")
    status = 0
    for entry in chain(first, entries):
        for note in entry.notes:
            tell(f"{name_of(entry.id)}: note: {note}")
        try:
            if entry.board is None:
                raise BoardError(entry.error)
            text = text_of(entry, entry.board)
        except (BoardError, FormulaTooLarge) as error:
            tell(f"{name_of(entry.id)}: error: {error}")
            status = 1
            continue
        write(text)
    return status


def tell(text: str) -> None:
    """One line on standard error."""
    print(printable(text), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Users' text must not steer the terminal, nor fail on one that lacks its characters."""
    encoding = sys.stdout.encoding or "ascii"
    return escaped(text).encode(encoding, "backslashreplace").decode(encoding)
