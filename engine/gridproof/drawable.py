"""Boards and results draw themselves in notebooks."""

from importlib import import_module
from typing import Any

_MOST_SHAPES = 5000  # a larger SVG makes a notebook heavy and slow


class Drawable:
    """IPython calls these methods, and shows the one that does not return None."""

    def _repr_svg_(self) -> str | None:
        picture = self._picture()
        return picture.svg() if len(picture._items) <= _MOST_SHAPES else None

    def _repr_png_(self) -> tuple[bytes, dict[str, int]] | None:
        picture = self._picture()
        return (picture.png(), {"width": picture.width}) if len(picture._items) > _MOST_SHAPES else None

    def _picture(self) -> Any:
        # Looked up when a notebook asks, since the pictures are built on the classes that they draw.
        return import_module("gridproof.pictures.scenes").picture(self)
