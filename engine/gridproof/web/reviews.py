"""The answer of the Review view: a game's record, with the board and the words for each move."""

from gridproof.core.proving.options import resolve
from gridproof.formats import Entry
from gridproof.formats.replays.reading import replay_in
from gridproof.minesweeper.playing.reviews import review_replay
from gridproof.render import records, summaries
from gridproof.render.outcome import Outcome
from gridproof.render.records import Record
from gridproof.support.errors import BoardError
from gridproof.web.fields import check_fits

_MOST_SEEN = 5_000_000  # cells times moves


def review(content: bytes, name: str, time_limit: float) -> Record:
    """Raises `BoardError`."""
    replay = replay_in(content, name)
    deal = replay.deal
    check_fits(deal.height, deal.width)
    if len(replay.moments) * deal.height * deal.width > _MOST_SEEN:
        raise BoardError("this game is too long to review on the page; give it to gridproof review")
    if not replay.moments:
        raise BoardError("this game has no moves")
    result = review_replay(replay, resolve(time_limit=time_limit))
    record = records.review_fields(Outcome(Entry(name), result.status, result.message, result), {})
    for told, move in zip(record["moves"], result.moves, strict=True):
        told |= {"rows": move.seen.rows, "text": move.text, "graded": move.graded.cell}
    return record | {"summary": summaries.review_summary(result)}
