import base64
import io
import zlib
from itertools import product
from random import Random

import pytest

from gridproof import BoardError, Position, dumps, parse, read_positions
from gridproof.formats import read_regions
from gridproof.minesweeper.sight import EDGES, Sight

pytestmark = pytest.mark.filterwarnings("ignore:input. the (picture is unclear|board may go on)")

# Links of version 1, as people have shared them. They must keep opening.
FIVE = "http://127.0.0.1:8642/#position=1.5x5x5.eJwzNPLw8DD2wAQAVY4Gxw"
ALL_MARKS = "http://127.0.0.1:8642/#position=1.6x3.eJwzMDQyNjE1M7fwcPMN9gABACZrBGs"
REGIONS = "http://127.0.0.1:8642/#regions=1.4x3.eJyLiAACfyAEkgAaZwQG"
# And one of version 2, from a picture with a doubtful cell and an open edge.
DOUBTFUL = "http://127.0.0.1:8642/#position=2.3x3x4.eJwzMPQwNPLw8DDUAwJ7GAEANmcEjg"


def test_version_1_keeps_opening():
    assert parse(FIVE) == Position(["12HHH", "3HHHH", "HHHHH", "HHHHH", "HHHHH"], 5)
    assert parse(ALL_MARKS) == Position(["012345", "678HFM", "SHHHHH"])
    assert [list(map("".join, each.board)) for each in read_regions(REGIONS)] == [["XXXX", "XOXO", "XXXO"]]


def test_version_2_keeps_opening_and_gives_only_what_is_sure():
    position = parse(DOUBTFUL)
    assert position == Position(["SSH", "1HH", "HH1"])
    assert position.sight == Sight(("01H", "12H", "HH1"), ((1, 1),), ("top",))


def test_a_link_keeps_any_doubt_in_a_version_that_older_releases_refuse():
    random = Random(0)
    for _ in range(100):
        height, width = random.randint(1, 4), random.randint(1, 4)
        seen = tuple("".join(random.choices("0128HFMS", k=width)) for _ in range(height))
        doubtful = tuple(cell for cell in product(range(height), range(width)) if random.random() < 0.1)
        sight = Sight(seen, doubtful, tuple(edge for edge in EDGES if random.random() < 0.2))
        link = dumps(position := Position.from_sight(sight, 3), "link")
        assert (parse(link), parse(link).sight) == (position, None if sight.complete else sight)
        assert f"#position={1 if sight.complete else 2}." in link


@pytest.mark.parametrize("around", ["{}", "<{}>", "see [this]({}).", "Look: {}.\r\n", '"{}"'])
def test_a_link_within_a_message(around):
    assert parse(around.format(FIVE)) == parse(FIVE.partition("//")[2]) == parse(FIVE[FIVE.index("#") :])


def test_above_a_grid_a_link_is_a_comment():
    assert parse(f"# from {FIVE}\n1 ?\n? ?").rows == ("1H", "HH")
    (entry,) = read_regions(io.BytesIO(f"# from {REGIONS}\nXO\nOX".encode()))
    assert entry.board == [["X", "O"], ["O", "X"]]


@pytest.mark.parametrize("link", [FIVE, DOUBTFUL], ids=["1", "2"])
def test_every_cut_and_every_slip_is_refused_or_harmless(link):
    for at in range(link.rindex("."), len(link)):
        with pytest.raises(BoardError, match="cut short or damaged"):
            parse(link[:at])
        for letter in "Aq_":
            (entry,) = read_positions(link[:at] + letter + link[at + 1 :])
            assert entry.board in (None, parse(link))


@pytest.mark.parametrize(
    ("link", "words"),
    [
        (FIVE.replace("=1.", "=3."), "needs a newer gridproof"),
        (FIVE.replace("=1.", "=2."), "damaged"),
        (DOUBTFUL.replace("=2.", "=1."), "damaged"),
        (FIVE.replace("5x5x5", "5x4x5"), "damaged"),
        (FIVE.replace("5x5x5", "5000x5000x5"), "the limit is"),
        (REGIONS, "Surrounded Regions, not a Minesweeper position"),
        (f"{FIVE} {ALL_MARKS}", "several boards"),
        (
            "#position=1.2x1." + base64.urlsafe_b64encode(zlib.compress(b"H" * 10**6)).decode().strip("="),
            "damaged",
        ),
    ],
    ids=range(8),
)
def test_refusals(link, words):
    with pytest.raises(BoardError, match=words):
        parse(link)
