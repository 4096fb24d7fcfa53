"""The one place where the format of a text is decided. A reader turns tidy text into a `Table`."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from gridproof.formats import addresses, dotmine, drawing, grid, links, matrix, minizinc, own, programs
from gridproof.formats.entry import Table
from gridproof.formats.exercises import without_answer, without_examples
from gridproof.formats.formulas.notations import NOTATIONS
from gridproof.formats.symbols import DIALECTS, POSITION_SYMBOLS, REGION_SYMBOLS, Wanted
from gridproof.formats.text import tidy
from gridproof.support.arguments import argument
from gridproof.support.errors import BoardError

Reader = tuple[Callable[[str], object], Callable[[str, Wanted], Table]]
"""How to detect a format, and how to read it."""


def _fixed(detect: Callable[[str], object], read: Callable[[str], Table]) -> Reader:
    """A reader with an alphabet of its own."""
    return detect, lambda text, _: read(text)


def _link(kind: addresses.Holding, symbols: str) -> Reader:
    return _fixed(partial(addresses.detect, symbols=symbols), partial(addresses.read, kind=kind))


def _not_npy(_: str) -> Table:
    raise BoardError(f"this is text, not a .npy file; leave out {argument('format')}")


_ANY = Wanted()
_IN_ANY_SYMBOLS: dict[str, Reader] = {
    "json": (lambda text: matrix.start_of(text) is not None, matrix.read),
    "grid": (bool, grid.read),
    # `streams` knows these two before there is a text: by their first bytes, or by the name of the file.
    "npy": _fixed(bool, _not_npy),
    "jsonl": (bool, lambda text, wanted: matrix.record_table(matrix.decode_record(text), wanted)),
}
POSITION_READERS = {
    "text": _fixed(own.MARKER.search, own.read),
    "drawing": _fixed(drawing.POSITION.detect, drawing.POSITION.read),
    "metasweeper": _fixed(programs.METASWEEPER.search, programs.read_metasweeper),
    "pzprv3": _fixed(lambda text: text[:100].lstrip().startswith("pzprv3"), programs.read_pzprv3),
    "mine": _fixed(dotmine.detect, dotmine.read),
    "minizinc": _fixed(minizinc.detect, minizinc.read),
    "json": _IN_ANY_SYMBOLS["json"],
    "puzzlink": _fixed(partial(links.stands_alone, links.PUZZLINK), links.read_puzzlink),
    "jsminesweeper": _fixed(partial(links.stands_alone, links.ANALYSIS), links.read_jsminesweeper),
    "link": _link("position", POSITION_SYMBOLS),
} | _IN_ANY_SYMBOLS
"""Detection tries them in this order."""

REGION_READERS = {
    "drawing": _fixed(drawing.REGIONS.detect, drawing.REGIONS.read),
    "json": _IN_ANY_SYMBOLS["json"],
    "link": _link("regions", REGION_SYMBOLS),
} | _IN_ANY_SYMBOLS

FORMATS = (*POSITION_READERS, *NOTATIONS, *DIALECTS)
"""The names that `format` takes: the readers, the notations of formulas, and the dialects of grids."""

REGION_FORMATS = tuple(REGION_READERS)
"""The names that `format` takes for region boards."""


def read_table(text: str, readers: Mapping[str, Reader], format: str | None, wanted: Wanted = _ANY) -> Table:
    """Read with the reader that `format` names, or else with the first that detects the text."""
    text, possible = without_answer(tidy(text)), _IN_ANY_SYMBOLS if wanted.dialect else readers
    _, read = readers.get(format or "") or next(each for each in possible.values() if each[0](text))
    try:
        return read(text, wanted)
    except BoardError:
        if (shorter := without_examples(text)) != text:
            with suppress(BoardError):
                return read_table(shorter, readers, format, wanted)
        raise
