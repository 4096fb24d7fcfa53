"""Boards and results draw themselves in notebooks."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar

from gridproof.support.errors import BoardError

_MOST_SHAPES = 5000  # a larger SVG makes a notebook heavy and slow


class Drawable:
    """IPython calls both `_repr_` methods, and shows the one that does not return None."""

    _draw: ClassVar[Callable[[Any], Any]]
    """Makes the `Picture`. The top-level package supplies it, since pictures are built on what they draw."""

    def _repr_svg_(self) -> str | None:
        picture = self._picture()
        return picture.svg() if picture and len(picture._items) <= _MOST_SHAPES else None

    def _repr_png_(self) -> tuple[bytes, dict[str, int]] | None:
        picture = self._picture()
        large = picture and len(picture._items) > _MOST_SHAPES
        return (picture.png(), {"width": picture.width}) if large else None

    def _picture(self) -> Any:
        """None for a result about a system."""
        with suppress(BoardError):
            return self._draw()
        return None
