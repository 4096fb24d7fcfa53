"""A finished picture."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gridproof.render.pictures.items import Item
from gridproof.render.pictures.svg import to_svg
from gridproof.support.errors import OptionError
from gridproof.support.files import Guard, is_own
from gridproof.support.notebooks import Drawable


@dataclass(frozen=True)
class Picture(Drawable):
    """What `picture` returns. `width` and `height` are those of the SVG; the PNG has more pixels."""

    width: int
    height: int
    description: str
    """Its title and summary, for those who cannot see it."""
    _items: Sequence[Item] = field(repr=False)

    def svg(self) -> str:
        return to_svg(self.width, self.height, self._items, self.description)

    def png(self) -> bytes:
        from gridproof.render.pictures.png import to_png  # Pillow is slow to import

        return to_png(self.width, self.height, self._items)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write it as `.svg` or `.png`. A file that gridproof did not draw goes only with `overwrite`."""
        Guard(overwrite).write(path, self._content(path), ours=is_own(path, "picture"))

    def _content(self, path: str | os.PathLike[str]) -> str | bytes:
        return self.svg() if suffix_of(path) == ".svg" else self.png()


def suffix_of(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".svg", ".png"):
        raise OptionError(f"the name of a picture ends in .svg or .png, and {os.fspath(path)} does not")
    return suffix
