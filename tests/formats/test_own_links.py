import base64
import io
import zlib

import pytest

from gridproof import BoardError, Position, parse, read_positions
from gridproof.formats import read_regions

# Links of version 1, as people have shared them. They must keep opening.
FIVE = "http://127.0.0.1:8642/#position=1.5x5x5.eJwzNPLw8DD2wAQAVY4Gxw"
ALL_MARKS = "http://127.0.0.1:8642/#position=1.6x3.eJwzMDQyNjE1M7fwcPMN9gABACZrBGs"
REGIONS = "http://127.0.0.1:8642/#regions=1.4x3.eJyLiAACfyAEkgAaZwQG"


def test_version_1_keeps_opening():
    assert parse(FIVE) == Position(["12HHH", "3HHHH", "HHHHH", "HHHHH", "HHHHH"], 5)
    assert parse(ALL_MARKS) == Position(["012345", "678HFM", "SHHHHH"])
    assert [list(map("".join, each.board)) for each in read_regions(REGIONS)] == [["XXXX", "XOXO", "XXXO"]]


@pytest.mark.parametrize("around", ["{}", "<{}>", "see [this]({}).", "Look: {}.\r\n", '"{}"'])
def test_a_link_within_a_message(around):
    assert parse(around.format(FIVE)) == parse(FIVE.partition("//")[2]) == parse(FIVE[FIVE.index("#") :])


def test_above_a_grid_a_link_is_a_comment():
    assert parse(f"# from {FIVE}\n1 ?\n? ?").rows == ("1H", "HH")
    (entry,) = read_regions(io.BytesIO(f"# from {REGIONS}\nXO\nOX".encode()))
    assert entry.board == [["X", "O"], ["O", "X"]]


def test_every_cut_and_every_slip_is_refused_or_harmless():
    start = FIVE.rindex(".")
    for at in range(start, len(FIVE)):
        with pytest.raises(BoardError, match="cut short or damaged"):
            parse(FIVE[:at])
        for letter in "Aq_":
            (entry,) = read_positions(FIVE[:at] + letter + FIVE[at + 1 :])
            assert entry.board in (None, parse(FIVE))


@pytest.mark.parametrize(
    ("link", "words"),
    [
        (FIVE.replace("=1.", "=2."), "needs a newer gridproof"),
        (FIVE.replace("5x5x5", "5x4x5"), "damaged"),
        (FIVE.replace("5x5x5", "5000x5000x5"), "the limit is"),
        (REGIONS, "Surrounded Regions, not a Minesweeper position"),
        (f"{FIVE} {ALL_MARKS}", "several boards"),
        (
            "#position=1.2x1." + base64.urlsafe_b64encode(zlib.compress(b"H" * 10**6)).decode().strip("="),
            "damaged",
        ),
    ],
    ids=range(6),
)
def test_refusals(link, words):
    with pytest.raises(BoardError, match=words):
        parse(link)
