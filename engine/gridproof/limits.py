"""The limits on input, in one place."""

from gridproof.errors import BoardError

MAX_CELLS = 4_000_000

MAX_CHARACTERS = 128_000_000
"""In the text of one board: a file, or a line of JSON Lines. It leaves 32 to a cell of the largest board."""


def check_size(height: int, width: int) -> None:
    """Refuse a board with too many cells."""
    if height * width > MAX_CELLS:
        raise BoardError(
            f"the board has {height:,} rows of {width:,} cells; the limit is {MAX_CELLS:,} cells in all"
        )
