"""RAWVF: a header of `Name: value` lines, the mines after `Board:`, and then one event on each line.

Only the mouse is followed. Whatever a file says that the game then showed is left aside.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from math import nan

from gridproof.formats.deals import deal_of_rows
from gridproof.minesweeper.playing.minefield import Input, Minefield
from gridproof.minesweeper.playing.replays import Replay, replayed
from gridproof.support.errors import BoardError
from gridproof.support.rectangles import Cell

_BOARD = re.compile(r"^Board:[ \t]*\n((?:[0-9*.]+[ \t]*\n)+)", re.MULTILINE | re.IGNORECASE)
_FIELD = re.compile(r"^(\w+):[ \t]*(.*)", re.MULTILINE)
_MOUSE = re.compile(
    r"^(?P<time>-?[0-9.,]+) +(?P<event>[lrm][cr]|sc)(?: +(?P<column>-?\d{1,6}) +(?P<row>-?\d{1,6}))?"
    r" +\((?P<x>-?\d{1,6}) +(?P<y>-?\d{1,6})\)",
    re.MULTILINE,
)
_OTHER_RULES = ("superclick", "superflag", "elmartechnique")


def detect(text: str) -> bool:
    return text.lstrip()[:13].lower() == "rawvf_version" or bool(_BOARD.search(text) and _MOUSE.search(text))


def read(text: str) -> tuple[Replay, int]:
    """The game, and how many moves the file has after its end."""
    if not (board := _BOARD.search(text)):
        raise BoardError("the RAWVF file has no rows of mines after Board:; is it cut short?")
    header = {name.lower(): value.strip().lower() for name, value in _FIELD.findall(text[: board.start()])}
    deal = deal_of_rows([re.sub("[0-9]", ".", row) for row in board[1].split()])
    for name, size in (("height", deal.height), ("width", deal.width), ("mines", len(deal.mines))):
        if header.get(name, str(size)) != str(size):
            raise BoardError(f"the RAWVF file's header and its board, with {name} {size}, disagree")
    if rule := next((name for name in _OTHER_RULES if header.get(name) == "on"), None):
        raise BoardError(f"the game cannot be replayed faithfully: it was played with {rule} on")
    square = header.get("squaresize", "")
    side = int(square) if re.fullmatch("[1-9][0-9]{0,3}", square) else 16

    time = ""

    def place(event: re.Match[str]) -> Cell | None:
        nonlocal time
        time = event["time"]
        if event["row"]:
            row, column = int(event["row"]) - 1, int(event["column"]) - 1
        else:
            row, column = int(event["y"]) // side, int(event["x"]) // side
        return (row, column) if 0 <= row < deal.height and 0 <= column < deal.width else None

    field = Minefield(deal, flags_hold=True)
    events = ((event["event"], place(event)) for event in _MOUSE.finditer(text, board.end()))
    inputs = inputs_of(events, lambda cell: field.board[cell].isdigit())
    replay = replayed(field, inputs, questions=header.get("marks") == "on", clock=lambda: _seconds(time))
    return replay, sum(1 for _ in inputs)


def _seconds(time: str) -> float:
    try:
        return float(time.replace(",", "."))
    except ValueError:
        return nan


def inputs_of(events: Iterable[tuple[str, Cell | None]], is_open: Callable[[Cell], bool]) -> Iterator[Input]:
    """What the buttons do. `l`, `r` or `m` is a button, `c` presses it and `r` lets it go.

    `sc` presses the left one with Shift. A right press on an open cell is no click if it starts a chord.

    >>> list(inputs_of(((event, (0, 0)) for event in "lc lr rc lc lr rr".split()), lambda _: False))
    [('click', (0, 0)), ('flag', (0, 0)), ('chord', (0, 0))]
    """
    down: set[str] = set()
    shifted = spent = False
    idle: Cell | None = None  # the open cell on which the right button went down
    for event, cell in events:
        button = event[0]
        if event[1] == "c":
            if button in "ls":
                button, shifted, spent = "l", button == "s", False
            if button == "r" and not down - {"r"} and cell:
                if is_open(cell):
                    idle = cell
                else:
                    yield "flag", cell
            down.add(button)
            continue
        chord = down >= {"l", "r"} or button == "m" or (button == "l" and shifted)
        if cell and (chord or (button == "l" and not spent)):
            yield "chord" if chord else "click", cell
        elif idle and not chord:
            yield "flag", idle
        idle = None
        down.discard(button)
        spent = chord and "l" in down  # the left button's own release then does nothing
