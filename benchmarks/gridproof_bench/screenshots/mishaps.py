"""What happens to screenshots before people post them: they are cropped, covered, labelled and drawn on."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from PIL import Image, ImageDraw, ImageFont

from gridproof.minesweeper.position import Position
from gridproof.support.rectangles import Cell, block
from gridproof.support.rectangles_kernel import cells_marked
from gridproof_bench.screenshots import scenes
from gridproof_bench.screenshots.glyphs import Colour, Fonts, any_colour, standing_out

_ARROW = (0, 0), (0, 16), (4, 13), (7, 19), (10, 18), (7, 12), (12, 12)


@dataclass
class Shot:
    """A picture, the game that it shows, and the box of the whole board, which may reach past the picture."""

    image: Image.Image
    position: Position
    box: tuple[int, int, int, int]

    @property
    def pitch(self) -> float:
        return (self.box[2] - self.box[0]) / self.position.width

    def point(self, row: float, column: float) -> tuple[int, int]:
        left, top, right, bottom = self.box
        down, across = row / self.position.height, column / self.position.width
        return round(left + across * (right - left)), round(top + down * (bottom - top))

    def cell_at(self, x: int, y: int) -> Cell:
        """The cell whose upper left corner is nearest."""
        left, top, right, bottom = self.box
        down, across = (y - top) / (bottom - top), (x - left) / (right - left)
        return round(down * self.position.height), round(across * self.position.width)

    def frontier(self) -> list[Cell]:
        """The hidden cells that touch an open one."""
        rows, size = self.position.rows, (self.position.height, self.position.width)
        hidden = cells_marked(rows, "H")
        return [cell for cell in hidden if any(rows[y][x].isdigit() for y, x in block(cell, *size))]


def _cut(rng: Random, cells: int) -> float:
    """How many rows or columns are lost on one side. Half of all cuts fall between two of them."""
    return rng.randint(1, cells // 3) - rng.choice((0, rng.random()))


def crop(rng: Random, shot: Shot) -> None:
    height, width = shot.position.height, shot.position.width
    inner = (
        *shot.point(_cut(rng, height), _cut(rng, width)),
        *shot.point(height - _cut(rng, height), width - _cut(rng, width)),
    )
    edges = [0, 0, *shot.image.size]
    for side in rng.sample(range(4), rng.randint(1, 4)):
        edges[side] = inner[side]
    left, top, right, bottom = edges
    shot.image = shot.image.crop((left, top, right, bottom))
    shot.box = shot.box[0] - left, shot.box[1] - top, shot.box[2] - left, shot.box[3] - top


def window(rng: Random, shot: Shot) -> None:
    """Another program's window, over one side of the board or one corner."""
    height, width = shot.position.height, shot.position.width
    spans = []
    for cells, partly in zip((height, width), rng.choice(((1, 0), (0, 1), (1, 1))), strict=True):
        start, end, cut = -rng.uniform(2, 6), cells + rng.uniform(2, 6), _cut(rng, cells)
        spans.append(rng.choice(((start, cut), (cells - cut, end))) if partly else (start, end))
    (left, top), (right, bottom) = (shot.point(*corner) for corner in zip(*spans, strict=True))
    cover = scenes.clutter(rng, (right - left, bottom - top), Fonts())
    if rng.random() < 0.5:
        cover.paste(any_colour(rng), (0, 0, *cover.size))
    ImageDraw.Draw(cover).rectangle((0, 0, cover.width - 1, cover.height - 1), outline=any_colour(rng))
    shot.image.paste(cover, (left, top))


def pointer(rng: Random, shot: Shot) -> None:
    row, column = rng.choice(shot.frontier() or [(1, 1)])
    x, y = shot.point(row + rng.uniform(-1, 1), column + rng.uniform(-1, 1))
    scale, (fill, rim) = rng.uniform(0.8, 2), rng.sample(("white", "black"), 2)
    ImageDraw.Draw(shot.image).polygon([(x + scale * a, y + scale * b) for a, b in _ARROW], fill, rim)


def labels(rng: Random, shot: Shot) -> None:
    """Numbers or letters above the columns and beside the rows, perhaps in cells of their own."""
    height, width = shot.position.height, shot.position.width
    board, ground, draw = shot.image.crop(shot.box), any_colour(rng), ImageDraw.Draw(shot.image)
    draw.rectangle((*shot.point(-1.6, -1.6), *shot.point(height + 1.6, width + 1.6)), ground)
    shot.image.paste(board, shot.box[:2])
    ink, font = standing_out(rng, ground), ImageFont.load_default(shot.pitch * rng.uniform(0.4, 0.7))
    first, lettered, boxed = rng.randint(0, 1), rng.random() < 0.25, rng.random() < 0.25
    names = {(-1, x): chr(ord("A") + x % 26) if lettered else str(first + x) for x in range(width)}
    names |= {(y, -1): str(first + y) for y in range(height)}
    for (row, column), name in names.items():
        draw.text(shot.point(row + 0.5, column + 0.5), name, ink, font, "mm")
        if boxed:
            draw.rectangle((*shot.point(row, column), *shot.point(row + 1, column + 1)), outline=ink)


def _tinted(draw: ImageDraw.ImageDraw, shot: Shot, cell: Cell, colour: Colour) -> None:
    right, bottom = shot.point(cell[0] + 1, cell[1] + 1)
    draw.rectangle((*shot.point(*cell), right - 1, bottom - 1), (*colour, 110))


def percentages(rng: Random, shot: Shot) -> None:
    """A solver's chances, written on the hidden cells beside the numbers."""
    draw = ImageDraw.Draw(shot.image, "RGBA")
    font = ImageFont.load_default(shot.pitch * rng.uniform(0.3, 0.5))
    sign, tinted, share, ink = rng.choice(("", "%")), rng.random() < 0.4, rng.choice((0.2, 1)), None
    for row, column in (cell for cell in shot.frontier() if rng.random() < share):
        chance = rng.choice((0, 100, 50, rng.randint(1, 99), rng.randint(1, 30)))
        if tinted:
            _tinted(draw, shot, (row, column), (round(2.5 * chance), round(250 - 2.5 * chance), 0))
        middle = shot.point(row + 0.5, column + 0.5)
        ink = ink or ("black" if shot.image.convert("L").getpixel(middle) > 110 else "white")  # type: ignore[operator]
        draw.text(middle, f"{chance}{sign}", ink, font, "mm")


def hints(rng: Random, shot: Shot) -> None:
    """A few hidden cells are tinted, ringed or crossed."""
    draw, frontier = ImageDraw.Draw(shot.image, "RGBA"), shot.frontier()
    colour, style, reach = any_colour(rng), rng.choice(("tint", "ring", "cross")), rng.uniform(0.25, 0.7)
    for row, column in rng.sample(frontier, min(len(frontier), rng.randint(1, 6))):
        left, top = shot.point(row + 0.5 - reach, column + 0.5 - reach)
        right, bottom = shot.point(row + 0.5 + reach, column + 0.5 + reach)
        if style == "tint":
            _tinted(draw, shot, (row, column), colour)
        elif style == "ring":
            draw.ellipse((left, top, right, bottom), outline=colour, width=1 + int(shot.pitch / 12))
        else:
            for ends in (left, top, right, bottom), (left, bottom, right, top):
                draw.line(ends, colour, 1 + int(shot.pitch / 12))


MISHAPS: dict[str, Callable[[Random, Shot], None]] = {
    "clean": lambda rng, shot: None,
    **{each.__name__: each for each in (crop, window, pointer, labels, percentages, hints)},
}
