"""Whole screenshots: a game in progress, in a window, on a cluttered desktop."""

import io
import string
from collections.abc import Sequence
from random import Random

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from gridproof.minesweeper.position import Position
from gridproof_bench.screenshots import glyphs
from gridproof_bench.screenshots.glyphs import Fonts, any_colour, standing_out
from gridproof_bench.screenshots.skins import Skin

_AROUND = np.ones((3, 3), int)
_OWN_FONT = Fonts()


def game(rng: Random, height: int, width: int) -> Position:
    """A game in progress. As in real games, an empty cell has opened its neighbours."""
    chance = np.random.default_rng(rng.getrandbits(32))
    mined = chance.random((height, width)) < rng.uniform(0.12, 0.22)
    counts = ndimage.convolve(mined.astype(int), _AROUND, mode="constant")
    near = np.hypot(*np.ogrid[:height, :width]) < rng.uniform(0.5, 0.9) * max(height, width)
    shown = ~mined & near & (chance.random(mined.shape) < rng.uniform(0.3, 0.8))
    empty = ndimage.binary_propagation(shown & (counts == 0), _AROUND, counts == 0)
    shown |= ndimage.binary_dilation(empty, _AROUND)
    flagged = mined & near & (chance.random(mined.shape) < rng.choice((0, 0.4, 0.8)))
    marks = np.where(shown, counts.astype(str), np.where(flagged, "F", "H"))
    return Position(["".join(row) for row in marks], int(mined.sum()))


def clutter(rng: Random, size: tuple[int, int], fonts: Fonts) -> Image.Image:
    """Panels and lines of text, on a plain or a mottled ground."""
    image = Image.new("RGB", size, any_colour(rng))
    if rng.random() < 0.3:
        mottle = glyphs.mottled(rng, size, rng.choice((8, 30, 90)), "RGB")
        image = Image.blend(image, mottle, rng.uniform(0.3, 1))
    for _ in range(12):
        x, y, ground = rng.randrange(size[0]), rng.randrange(size[1]), any_colour(rng)
        box = x, y, x + rng.randrange(size[0] // 2), y + rng.randrange(size[1] // 3)
        ImageDraw.Draw(image).rectangle(box, ground, any_colour(rng), rng.randint(0, 3))
        ink, font, tall = standing_out(rng, ground), rng.choice(fonts.letters), rng.randint(7, 18)
        for letter in rng.choices(string.ascii_letters + string.digits, k=rng.randint(3, 20)):
            mask = glyphs.lettered(letter, font)
            mask = mask.resize((1 + mask.width * tall // 48, 1 + mask.height * tall // 48))
            image.paste(ink, (x + 4, y + 6 + tall - mask.height), mask)
            x += mask.width + 1
    return image


def screenshot(
    rng: Random,
    rows: Sequence[str],
    pitch: float,
    size: tuple[int, int] | None = None,
    fonts: Fonts = _OWN_FONT,
) -> tuple[Image.Image, tuple[int, int, int, int]]:
    """The rows in a random skin, with cells `pitch` pixels apart, and the box that the board fills."""
    board = Skin(rng, fonts).board([row.replace("0", " ") for row in rows], pitch)
    image = clutter(rng, size or (board.width + 240, board.height + 160), fonts)
    x, y = rng.randint(30, image.width - board.width - 30), rng.randint(60, image.height - board.height - 30)
    box, rim = (x, y, x + board.width, y + board.height), rng.randint(6, 28)
    ImageDraw.Draw(image).rectangle(
        (x - rim, y - 2 * rim, box[2] + rim, box[3] + rim), any_colour(rng), "gray"
    )
    image.paste(board, (x, y))
    return image, box


def encoded(image: Image.Image, format: str = "PNG", **options: int) -> bytes:
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()
