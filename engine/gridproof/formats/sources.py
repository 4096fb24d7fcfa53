"""Where boards come from: text, files, folders, share links and standard input."""

import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any, TypedDict, Unpack

from gridproof.formats import links, results, streams
from gridproof.formats.boards import Kind, Positions, Regions
from gridproof.formats.entry import Entry, T, Unread, several_boards
from gridproof.minesweeper.position import Position
from gridproof.support.errors import BoardError
from gridproof.support.rectangles import Cell

Source = str | os.PathLike[str] | io.BufferedIOBase
Reader = Kind[T] | Callable[[io.BufferedIOBase, str], Iterator[Unread[T]]]
"""A kind of board; or, for what is no board, a function from a stream and its name to its entries."""
_NO_BOARD = "links are decoded, never visited, and this one holds no board; save the board to a file"


class Reading(TypedDict, total=False):
    format: str | None
    symbols: str | None
    field: str | None
    confirm: Mapping[Cell, str | int | None] | None
    whole: bool


def parse(text: str | bytes, mines: int | None = None, **options: Unpack[Reading]) -> Any:
    r"""The position in a text of any format, or the `System` of a formula.

    `mines` overrides the text's own total.
    `format` is one of `FORMATS`, `symbols` says what a grid's own symbols mean, and `field` names the board
    in a JSON object. Of a picture, `confirm` gives the doubtful cells, and `whole` says that no edge is cut.
    Raises `BoardError`, or `OptionError` for a bad option. Each note on the reading is a `UserWarning`.

    >>> parse("1 ? ?\n1 F ?", mines=2)
    Position(rows=('1HH', '1FH'), mines=2)
    >>> parse("1u\n@u", symbols="u=H @=F").rows
    ('1H', 'FH')
    """
    kind = Positions(mines, **options)
    if not isinstance(text, str | bytes):
        raise BoardError(f"parse takes text, not {type(text).__name__}; see load and Position.from_rows")
    if isinstance(text, bytes):
        return _only(streams.entries(io.BytesIO(text), "input", kind))
    return _only(iter([Unread.of(kind.entry(kind.table(text), "input"))]))


def load(path: str | os.PathLike[str], mines: int | None = None, **options: Unpack[Reading]) -> Any:
    """The one position in a file or screenshot. As `parse`, but raises `OSError` if it cannot be opened.

    >>> load("no-such-board.mine")
    Traceback (most recent call last):
    FileNotFoundError: [Errno 2] No such file or directory: 'no-such-board.mine'
    """
    kind = Positions(mines, **options)
    with open(path, "rb") as stream:
        return _only(streams.entries(stream, os.fsdecode(path), kind))


def _only(boards: Iterator[Unread[Position]]) -> Position:
    first, *others = (each.read() for each in islice(boards, 2))
    if first.board is None:
        raise BoardError(first.error)
    if others:
        raise BoardError(others[0].error) if others[0].error else several_boards("more than one record")
    for note in first.notes:
        warnings.warn(f"{first.id}: {note}", stacklevel=3)
    return first.board


def read_positions(
    source: Source, *, mines: int | None = None, **options: Unpack[Reading]
) -> Iterator[Entry[Position]]:
    """The positions of a file, a folder, a share link, `-` (standard input) or an open binary file, in turn.

    Bad input gives an entry with an `error`, and reading goes on. Only a bad option raises, at once.

    >>> [entry.board.rows for entry in read_positions("https://puzz.link/p?mines/2/2/g1")]
    [('H1', 'HH')]
    """
    return _read(source, Positions(mines, **options))


def read_regions(source: Source, *, format: str | None = None) -> Iterator[Entry[list[list[str]]]]:
    """The Surrounded Regions boards of a source, as rows of "X" and "O". Otherwise as `read_positions`.

    >>> [entry.error for entry in read_regions("no-such-board.txt")]
    ['cannot read no-such-board.txt: No such file or directory']
    """
    return _read(source, Regions(format))


def _read(source: Source, kind: Kind[T]) -> Iterator[Entry[T]]:
    if not isinstance(source, io.BufferedIOBase):
        return (each.read() for each in unread(os.fspath(source), kind))
    return (each.read() for each in streams.entries(source, str(getattr(source, "name", "input")), kind))


def unread(source: str, kind: Reader[T], skip: frozenset[str] = frozenset()) -> Iterator[Unread[T]]:
    """The boards of a source, not yet parsed. In folders, the real paths in `skip` are passed over."""
    entries = partial(streams.entries, kind=kind) if isinstance(kind, Kind) else kind
    try:
        if source == "-":
            yield from entries(_standard_input(), source)
        elif isinstance(kind, Kind) and links.is_link(source) and not os.path.exists(source):
            empty: Entry[T] = Entry(source, error=_NO_BOARD)
            yield Unread.of(streams.single(source, source, kind) if links.holds_board(source) else empty)
        elif os.path.isdir(source):
            found, nothing = _folder(source, kind, skip), "has no files, other than hidden ones and results"
            yield next(found, Unread.of(Entry(source, error=f"the folder {source} {nothing}")))
            yield from found
        elif "\0" in source:
            yield Unread.of(Entry(source, error="a path cannot hold a zero byte"))
        else:
            with open(source, "rb") as stream:
                yield from entries(stream, source)
    except OSError as error:
        yield _unreadable(source, error)


def _standard_input() -> io.BufferedIOBase:
    if sys.stdin is None:
        raise OSError("standard input is closed")
    return getattr(sys.stdin, "buffer", None) or io.BytesIO(sys.stdin.read().encode(errors="replace"))


def _folder(folder: str, kind: Reader[T], skip: frozenset[str]) -> Iterator[Unread[T]]:
    """Subfolders are read in their turn. Links to folders could form a loop, and pipes could block."""
    for name in sorted(results.other_names(folder)):
        path = os.path.join(folder, name).replace(os.sep, "/")  # so that ids are the same on every system
        if skip and os.path.realpath(path) in skip:
            continue
        try:
            if os.path.isdir(path) and not os.path.islink(path):
                yield from _folder(path, kind, skip)
            elif os.path.isfile(path) or not os.path.exists(path):
                yield from unread(path, kind)
        except OSError as error:
            yield _unreadable(path, error)


def _unreadable(source: str, error: OSError) -> Unread[T]:
    return Unread.of(Entry(source, error=f"cannot read {source}: {error.strerror or error}"))
