"""Prove cells safe or mined, count their odds, say why, play Minesweeper, and capture surrounded regions."""

import lazy_loader

from gridproof.support.notebooks import Drawable as _Drawable

# The exports are listed in `__init__.pyi`. Each is imported on first use, so proving does not wait for NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

_Drawable._draw = lambda subject: __getattr__("picture")(subject)
