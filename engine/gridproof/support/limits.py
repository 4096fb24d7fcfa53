"""The limits on input, in one place."""

from gridproof.support.errors import BoardError

MAX_CELLS = 4_000_000
"""Of a board or a system. It also limits a system's constraints, and the cells of each."""

MAX_MEMBERS = 32_000_000
"""The cells of all the constraints of a system, added up. The largest board has as many."""

MAX_CHARACTERS = 128_000_000
"""In the text of one board: a file once decompressed, or a line of JSON Lines.

It leaves 32 to a cell of the largest board.
"""

MAX_PIXELS = 36_000_000
"""In a screenshot. One of an 8K screen has 33 million."""

MAX_NESTING = 64
"""Levels of brackets in JSON or a literal. Whatever is read can then be written or pickled again."""


def check_size(height: int, width: int) -> None:
    """Refuse a board with too many cells."""
    if height * width > MAX_CELLS:
        raise BoardError(
            f"the board has {height:,} rows of {width:,} cells; the limit is {MAX_CELLS:,} cells in all"
        )


def check_members(members: int) -> None:
    """Refuse a system whose constraints list too many cells."""
    if members > MAX_MEMBERS:
        raise BoardError(f"the constraints hold {members:,} cells in all; the limit is {MAX_MEMBERS:,}")


def check_length(characters: int) -> None:
    """Refuse a text too long to be one board."""
    if characters > MAX_CHARACTERS:
        raise BoardError(f"the text of one board is limited to {MAX_CHARACTERS:,} characters; this is longer")


def check_pixels(width: int, height: int) -> None:
    """Refuse a picture too large to decode."""
    if width * height > MAX_PIXELS:
        raise too_many_pixels(f"{width:,} by {height:,}")


def too_many_pixels(size: str) -> BoardError:
    return BoardError(
        f"a picture is limited to {MAX_PIXELS:,} pixels and this has {size}; crop it to the board"
    )


def too_deep() -> BoardError:
    """The error for brackets nested past the limit."""
    return BoardError(f"brackets are nested more than {MAX_NESTING} deep; a board is a list of rows")
