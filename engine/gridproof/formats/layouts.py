"""Recognising a layout: a board that shows all its mines. It can be played, but there is nothing to prove."""

from collections.abc import Mapping

from gridproof.formats.entry import Table
from gridproof.formats.fit import Fit
from gridproof.formats.links import TATHAM
from gridproof.formats.own import DEAL_FORMAT
from gridproof.formats.symbols import CLUES, DIALECTS, FLAGS, LIKE_HIDDEN, LIKE_ZERO, suggestion, translated
from gridproof.support.arguments import SPELLING
from gridproof.support.errors import BoardError

_PLAYERS = {"python": "load_deal, and then to play", "command": "gridproof play --layout", "page": "Play"}
_NO_MINES = {*LIKE_HIDDEN, *DIALECTS["toollib"].meanings, *FLAGS, "S"}
_TELLING = 2_000_000  # characters, which is more than the longest ID has


def not_a_position(otherwise: str = "") -> BoardError:
    use = _PLAYERS[SPELLING.get()]
    return BoardError(f"this is a layout, which shows all the mines; give it to {use}{otherwise}")


def is_deal(text: str) -> bool:
    """Whether it is a Tatham ID or a deal of gridproof's own."""
    text = text[:_TELLING].strip("\ufeff \t\r\n")
    return text.startswith(f"# {DEAL_FORMAT}") or bool(TATHAM.fullmatch(text))


def is_mbf(data: bytes) -> bool:
    """It has a width, a height and a count, and then a column and a row for each mine."""
    whole = len(data) > 4 and len(data) == 4 + 2 * int.from_bytes(data[2:4], "big")
    return whole and max(data[4::2]) < data[0] and max(data[5::2]) < data[1]


def refuse_layout(table: Table, spelled: Mapping[str, str]) -> None:
    """A board with nothing hidden is a finished position instead, if its mines are flags or known."""
    marks = (present := set(spelled.values())) - {*CLUES, *LIKE_ZERO}
    if present != {".", "*"}:  # Beside numbers, dots are hidden cells unless they would do as zeros.
        spelled = {cell: "0" if to in LIKE_ZERO else to for cell, to in spelled.items()}
    telling = marks and not marks & _NO_MINES and len(present) > 1 and ("M" not in marks or "0" in present)
    if (telling or present == {"0", "1"}) and (mark := mine_mark(table, spelled)):
        option = suggestion({"0" if mark == "1" else mark: "H"} | dict.fromkeys(present & {"."}, "H"))
        raise not_a_position(f". If it is a position, name its hidden cells, as in {option}")


def mine_mark(table: Table, spelled: Mapping[str, str]) -> str | None:
    """The 1 of a grid of 0 and 1; or the one symbol that is no number, if every number counts just that."""
    if (present := set(spelled.values())) == {"0", "1"}:
        return "1"
    if len(marks := present - {*CLUES, *LIKE_ZERO}) != 1:
        return None
    meanings = {cell: "M" if to in marks else CLUES.get(to, "S") for cell, to in spelled.items()}
    return None if Fit("\n".join(translated(table, meanings, ""))).faults else marks.pop()
