"""The one judge, which chooses among the readings of a grid or matrix, or refuses it.

A reading is a way to cut the text into cells, with a meaning for each symbol. It beats another if it has far
fewer faults; or is more usual and has no more; or is far more usual and has not far more. A mistyped clue
gives the true reading one fault, or two if it was typed as 0, so a slip never lets a rarer reading win.
The winner must beat all others.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from gridproof.formats import symbols
from gridproof.formats.entry import Table
from gridproof.formats.fit import GUESSED_ZERO, Fit
from gridproof.formats.layouts import refuse_layout
from gridproof.formats.symbols import FIXED, Dialect, suggestion
from gridproof.support.arguments import argument
from gridproof.support.errors import BoardError
from gridproof.support.regexes import regex

_SLIPS = 2  # A reading with so many more faults than another still competes with it.
_TELLING = 8  # clues, which a board needs to pass for a finished game when its zeros are guessed
_NO_SYMBOL = regex(r".{10}|[A-Z]{3}|[] ()[]")  # a word, several cells, or a part of one
_EXPECTED = "0 to 8, a mark for hidden (H ? . _ - # x, -1 or -2), a flag (F * !), M (mine) or S (safe)"
_WORDS = {"H": "hidden", "F": "a flag", "M": "a mine", "S": "safe", GUESSED_ZERO: "0"}


@dataclass(eq=False)
class _Reading:
    table: Table
    meanings: Mapping[str, str]
    board: str
    oddity: int
    conflicts: int = 0

    @cached_property
    def fit(self) -> Fit:
        return Fit(self.board)

    def beats(self, other: "_Reading") -> bool:
        lead = other.fit.faults + other.conflicts - self.fit.faults - self.conflicts
        rarer = other.oddity - self.oddity
        return lead > _SLIPS or (rarer > 0 and lead >= (-_SLIPS if rarer > 1 else 0))

    def is_bold(self) -> bool:
        """Whether it takes a symbol for 0 that touches a covered cell, as no 0 of a game does."""
        return GUESSED_ZERO in self.board and self.fit.guess_touches

    def __str__(self) -> str:
        """In words, with the option that names its symbols."""
        named = [
            f"{repr(symbol.replace('X', 'x')) if symbol else 'a blank'} as {_WORDS.get(to, to)}"
            for symbol, to in self.meanings.items()
        ]
        words = " and ".join([*self.table.choices, *named]) or "every cell as it is written"
        return f"{words} ({suggestion(self.meanings) if named else argument('format', 'typed')})"


def judged(table: Table, dialect: Dialect | None) -> Table:
    """The best reading of the table and its rivals, in the fixed alphabet. A real choice gets a note.

    >>> judged(Table(["..1**", "..1**", "112**", "*****"]), None).rows
    ['001HH', '001HH', '112HH', 'HHHHH']
    """
    found: dict[str, _Reading] = {}
    refusal = table.otherwise
    for cut in (table, *table.rivals):
        spelled = symbols.spellings(cut)
        if cut is table and dialect is None:
            refuse_layout(cut, spelled)
        try:
            for each in () if cut.last_resort and found else _readings(cut, spelled, dialect):
                found.setdefault(each.board, each)
        except BoardError as error:
            refusal = refusal or (None if cut.blank_zeros else error)
    if not (readings := list(found.values())):
        raise refusal or BoardError(f"no reading of the symbols fits; name them with {argument('symbols')}")
    best = _winner(readings)
    close = [each for each in readings if each is not best and each.fit.faults <= best.fit.faults]
    notes = list(best.table.notes)
    if close and not notes and (best.meanings or best.table is not close[0].table):
        notes.append(f"read {best}, rather than {close[0]}")
    elif not dialect and (best.oddity > best.table.oddity or GUESSED_ZERO in best.board):
        notes.append(f"read {best}")
    return replace(best.table, rows=best.board.replace(GUESSED_ZERO, "0").split("\n"), notes=notes)


def _winner(readings: list[_Reading]) -> _Reading:
    """Conflicts among several clues cost more to find, so they are sought only where single clues tie."""
    for deeper in (True, False):
        left = [one for one in readings if not any(each.beats(one) for each in readings if each is not one)]
        best = (left or readings)[0]
        if all(best.beats(each) for each in readings if each is not best) and not best.is_bold():
            return best
        for each in readings if deeper else ():
            each.conflicts = each.fit.conflicts()
    ways = [*left, *(each for each in readings if each not in left)][: max(2, min(len(left), 3))]
    advice = "so name its symbols or delete what is no cell"
    raise BoardError(f"the board can be read in several ways, {advice}: {'; or '.join(map(str, ways))}")


def _readings(table: Table, spelled: Mapping[str, str], dialect: Dialect | None) -> Iterator[_Reading]:
    present = set(spelled.values())
    given = {"": GUESSED_ZERO} if table.blank_zeros and "" in present else {}
    coded = ""
    for way, oddity in [(dialect.meanings, 0)] if dialect else symbols.guesses(present - given.keys()):
        meanings = {each: to for each, to in {**given, **way, **given}.items() if each in present - {to}}
        known = FIXED | meanings
        if not coded:  # The cells are gone through once, and each reading is then one quick translation.
            codes = {each: chr(at) for at, each in enumerate(present & known.keys(), 32)}
            coded = _coded(table, {at: codes[to] for at, to in spelled.items() if to in codes}, meanings)
        board = coded.translate({ord(code): known[each] for each, code in codes.items()})
        finished = "H" not in board and GUESSED_ZERO in board
        reading = _Reading(table, meanings, board, table.oddity + oddity - finished)
        if (dialect and not given) or _is_plausible(reading, finished):
            yield reading


def _is_plausible(reading: _Reading, finished: bool) -> bool:
    """Zeros are guessed freely only where the board has no other. Else it must look just like a game."""
    board, blanks = reading.board, reading.table.blank_zeros
    if blanks and ("0" in board or list(reading.meanings.values()).count(GUESSED_ZERO) > 1):
        return False
    if not any(mark in board for mark in "HFM"):
        return not reading.meanings and ("0" not in board or "S" in board)
    if finished:
        return not reading.fit.faults and (blanks or len(re.findall("[1-8]", board)) >= _TELLING)
    return not ((blanks or "0" in board) and reading.is_bold())


def _coded(table: Table, codes: Mapping[str, str], meanings: Mapping[str, str]) -> str:
    """The refusal of an unknown symbol says how to name it."""
    try:
        return "\n".join(symbols.translated(table, codes, _EXPECTED))
    except BoardError as error:
        unknown = sorted({to for cell, to in symbols.spellings(table).items() if cell not in codes})
        if not 0 < len(unknown) <= 6 or any(map(_NO_SYMBOL.search, unknown)):
            raise
        named = {each: "H" if to == GUESSED_ZERO and "0" in codes else to for each, to in meanings.items()}
        option = suggestion(named | dict.fromkeys(unknown, "H"))
        raise BoardError(f"{error}. If that is no slip, name the symbols, as in {option}") from None
