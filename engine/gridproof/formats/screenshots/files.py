"""Knowing a picture by its first bytes, and decoding it. Importing this loads no library for pictures."""

import io
import re
import warnings
from contextlib import suppress
from typing import TYPE_CHECKING

from gridproof.support import limits
from gridproof.support.errors import BoardError
from gridproof.support.regexes import regex

if TYPE_CHECKING:
    from PIL import Image

HEAD = 64
"""So many bytes tell whether a file is a picture, and whether gridproof drew it."""

SIGNATURE = "Software", "gridproof"
"""The text in each PNG that gridproof draws. Its cells show verdicts and odds, which are not clues."""

_MAGIC = regex(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBPVP8", re.DOTALL)
_SIGNED = b"tEXt" + "\0".join(SIGNATURE).encode()


def is_picture(content: bytes) -> bool:
    return bool(_MAGIC.match(content))


def is_own_picture(content: bytes) -> bool:
    return is_picture(content) and _SIGNED in content[:HEAD]


def decoded(content: bytes) -> "Image.Image":
    """The picture in RGB, upright, and on white where it is transparent."""
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"):  # of its size, which is checked here, and its metadata
            image = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP"))
            limits.check_pixels(*image.size)
            image.load()
            with suppress(Exception):  # the pixels are sound, whatever is wrong with the metadata
                ImageOps.exif_transpose(image, in_place=True)
            return _on_white(image)
    except Image.DecompressionBombError:
        raise limits.too_many_pixels("far more") from None
    except (BoardError, MemoryError):
        raise
    except Exception:  # Pillow raises errors of many types on a damaged file
        raise BoardError("the picture is damaged or cut short; save the screenshot again") from None


def _on_white(image: "Image.Image") -> "Image.Image":
    from PIL import Image

    if image.mode == "I;16":
        return image.point(lambda value: value / 257).convert("RGB")
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")
    return image.convert("RGB")
