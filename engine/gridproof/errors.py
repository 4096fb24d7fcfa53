"""What the engine raises."""

from collections.abc import Collection


class BoardError(ValueError):
    """The input cannot be read as a board. The message names the cause and the place."""


class Inconsistent(BoardError):
    """The board was read, but no layout of mines fits it."""


class OptionError(ValueError):
    """An option has an unknown value, or options were combined that cannot work together."""


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    """Refuse a value that is not one of the choices."""
    if value not in choices:
        raise OptionError(f"unknown {option} {value!r}; choose from {', '.join(choices)}")
