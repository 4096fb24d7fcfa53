"""Random skins. A skin is the look of one game: its tiles, its digits and its flag."""

from collections.abc import Sequence
from random import Random

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from gridproof_bench.screenshots import glyphs
from gridproof_bench.screenshots.glyphs import Colour, Fonts, any_colour, shifted, standing_out

SIDE = 48
_USUAL_INKS = "888 00f 080 f00 008 800 088 000 888"


class Skin:
    """With `odd`, it has a second flag `f`, and may have ornaments, crooked digits and edgeless tiles."""

    def __init__(self, rng: Random, fonts: Fonts, odd: bool = False) -> None:
        self._rng = rng
        self._style = rng.choice(("bevel", "bevel", "lines", "gaps", "gaps", "chequer"))
        self._open, self._lines = any_colour(rng), any_colour(rng)
        same = self._style == "bevel" and rng.random() < 0.6
        self._hidden = self._open if same else standing_out(rng, self._open)
        while min(abs(sum(self._lines) - sum(each)) for each in (self._open, self._hidden)) < 45:
            self._lines = any_colour(rng)
        self._edge, self._round = rng.randint(2, 4), rng.choice((0, 3, 6, 12 if odd else 8))
        self._bevel, self._shine = rng.randint(3, 7), rng.choice((0, 0, 0, 0.2, 0.5 if odd else 0.3))
        self._bare = odd and rng.random() < 0.1
        self._grain = rng.choice((0,) * 12 + (0.1, 0.2, 0.35) if odd else (0,))
        self._boxed, self._dotted = rng.random() < 0.3, odd and rng.random() < 0.1
        self._ornament = rng.choice(("",) * 16 + ("disc", "panel", "glow", "dot") if odd else ("",))
        self._ornate, self._relief = rng.random() < 0.6, rng.choice((-1, 1)) * rng.randint(15, 60)
        self._light = rng.choice((180, 180, 225, 0))
        self._outline = rng.choice((0,) * 10 + (1, 2, 3)) if odd else 0
        self._tilt = rng.choice((0,) * 8 + (rng.uniform(-14, 14),)) if odd else 0
        self._font = rng.choice(fonts.letters)
        self._blocky, self._bold = rng.random() < 0.25, rng.random() < 0.25
        self._height, self._stretch = rng.uniform(0.3 if odd else 0.4, 0.84), rng.uniform(0.8, 1.35)
        self._shift = rng.randint(-2, 2), round(rng.gauss(0, 2 if odd else 1))
        self._shadow = any_colour(rng) if self._outline or rng.random() < 0.15 else None
        self._pixels = rng.choice((16, 16, 20, 24)) if rng.random() < 0.1 + 0.4 * self._blocky else SIDE
        usual, tint = rng.random() < 0.4, rng.choice((0,) * 10 + (50, 200 if odd else 30))
        self._sprites = {" ": self._tile(self._open, False), "H": self._tile(self._hidden, True)}
        weight, wide = rng.randint(6, 14), rng.randint(6, 9)
        fade = rng.choice((0,) * 6 + (rng.randint(-70, 70),))
        warp = rng.choice((0, 0.05, 0.12) if odd else (0,))
        for digit, code in zip("012345678", _USUAL_INKS.split(), strict=True):
            ground = shifted(self._open, *(rng.randint(-tint, tint) for _ in range(3)))
            ink = shifted((0, 0, 0), *(17 * int(each, 16) for each in code))
            mask = glyphs.stroked(rng, digit, weight, wide) if self._blocky else self._letter(digit)
            icon = glyphs.inked(
                glyphs.warped(rng, mask, warp), standing_out(rng, ground, ink if usual else None), fade
            )
            self._sprites[digit] = self._with(self._tile(ground, False), icon, self._height)
        for mark in "Ff" if odd else "F":
            ground = rng.choice((self._hidden,) * 5 + (any_colour(rng),))
            flag = glyphs.odd_flag(rng, ground, fonts) if mark == "f" else glyphs.flag(rng, ground)
            self._sprites[mark] = self._with(self._tile(ground, True), flag, rng.uniform(0.4, 0.9))
        question = glyphs.inked(self._letter("?"), standing_out(rng, self._hidden))
        self._sprites |= {
            "?": self._with(self._sprites["H"], question, self._height),
            "*": self._with(self._sprites[" "], glyphs.mine(rng, self._open, fonts), rng.uniform(0.5, 0.85)),
        }

    def board(self, rows: Sequence[str], pitch: float) -> Image.Image:
        """Rows of digits, `H`, `F`, `?`, `*` for a mine and a space for an empty cell."""
        image = Image.new("RGB", (SIDE * len(rows[0]), SIDE * len(rows)))
        others = self._sprites
        if self._style == "chequer":
            step = -10 if sum(self._open) + sum(self._hidden) > 600 else 10
            table = [min(255, max(0, value + step)) for value in range(256)] * 3
            others = {mark: sprite.point(table) for mark, sprite in others.items()}
        for row, marks in enumerate(rows):
            for column, mark in enumerate(marks):
                image.paste((self._sprites, others)[(row + column) % 2][mark], (SIDE * column, SIDE * row))
        return image.resize((round(pitch * len(rows[0])), round(pitch * len(rows))), Image.Resampling.HAMMING)

    def _letter(self, text: str) -> Image.Image:
        mask = glyphs.lettered(text, self._font)
        return glyphs.bolder(mask) if self._bold else mask

    def _tile(self, colour: Colour, raised: bool) -> Image.Image:
        tile = Image.new("RGB", (SIDE, SIDE), colour)
        if self._shine and (raised or self._shine > 0.4):
            shade = Image.linear_gradient("L").rotate(self._light).resize(tile.size, box=(40, 40, 216, 216))
            tile = Image.blend(tile, shade.convert("RGB"), self._shine * (1 if raised else 0.4))
        if self._grain:
            tile = Image.blend(
                tile, glyphs.mottled(self._rng, tile.size, self._rng.choice((8, 14, 24))), self._grain
            )
        if raised == self._ornate:
            tile = _adorned(tile, self._ornament, shifted(colour, self._relief))
        draw, last, edge = ImageDraw.Draw(tile), SIDE - 1, self._edge
        if self._style == "chequer" or (self._bare and not raised):
            return tile
        if self._style == "gaps":
            mask = Image.new("L", tile.size)
            ImageDraw.Draw(mask).rounded_rectangle((edge, edge, SIDE - edge, SIDE - edge), self._round, 255)
            return Image.composite(tile, Image.new("RGB", tile.size, self._lines), mask)
        if self._style == "bevel" and raised:
            near, far = self._bevel, last - self._bevel
            rim = [(0, last), (near, far), (near, near), (far, near), (last, 0)]
            draw.polygon([*rim, (0, 0)], shifted(colour, 60))
            draw.polygon([*rim[:2], (far, far), *rim[3:], (last, last)], shifted(colour, -60))
        else:
            line = (
                self._lines if self._style == "lines" else shifted(colour, -50 if sum(colour) > 200 else 40)
            )
            for start in range(0, SIDE, 6 if self._dotted else 3):
                for at in (0, SIDE - edge) if self._boxed else (0,):
                    draw.rectangle((start, at, start + 2, at + edge - 1), line)
                    draw.rectangle((at, start, at + edge - 1, start + 2), line)
        return tile

    def _with(self, tile: Image.Image, icon: Image.Image, height: float) -> Image.Image:
        tall, icon = round(height * SIDE), icon.rotate(self._tilt, Image.Resampling.BILINEAR, expand=True)
        wide = min(SIDE - 8, max(3, round(icon.width * tall / icon.height * self._stretch)))
        icon = icon.resize((wide, tall), Image.Resampling.BILINEAR)
        x, y = (SIDE - wide) // 2 + self._shift[0], (SIDE - tall) // 2 + self._shift[1]
        drawn = tile.copy()
        if self._shadow:
            ink = Image.new("L", tile.size)
            ink.paste(icon.getchannel("A"), (x, y))
            wider = ink.filter(ImageFilter.MaxFilter(2 * self._outline + 1)) if self._outline else None
            drawn.paste(self._shadow, mask=wider or ImageChops.offset(ink, 1))
        drawn.paste(icon, (x, y), icon)
        if self._pixels < SIDE:
            drawn = drawn.resize((self._pixels,) * 2, Image.Resampling.BOX)
            drawn = drawn.resize(tile.size, Image.Resampling.NEAREST)
        return drawn


def _adorned(tile: Image.Image, ornament: str, colour: Colour) -> Image.Image:
    mask = Image.new("L", tile.size)
    if ornament == "panel":
        ImageDraw.Draw(mask).rectangle((8, 8, SIDE - 9, SIDE - 9), 255)
    elif ornament:
        inset = 21 if ornament == "dot" else 5
        ImageDraw.Draw(mask).ellipse((inset, inset, SIDE - 1 - inset, SIDE - 1 - inset), 255)
    blurred = mask.filter(ImageFilter.GaussianBlur(7 if ornament == "glow" else 0))
    return Image.composite(Image.new("RGB", tile.size, colour), tile, blurred)
