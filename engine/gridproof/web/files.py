"""The answers that read a file for the page, or write one."""

import io
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import gridproof_check
from gridproof.batch.jobs import Job
from gridproof.core.system import System
from gridproof.formats import Entry, addresses, dumps, streams
from gridproof.formats.boards import Kind, Positions, Regions
from gridproof.formats.deals import deal_in
from gridproof.formats.replays.reading import is_replay
from gridproof.formats.screenshots.files import is_picture
from gridproof.formats.screenshots.notes import notes_on
from gridproof.minesweeper.playing.game import Game
from gridproof.minesweeper.position import Position
from gridproof.minesweeper.sight import Sight
from gridproof.render.pictures import scenes
from gridproof.render.pictures.drawing import Picture
from gridproof.render.records import Record
from gridproof.support.english import counted, name_of
from gridproof.support.errors import BoardError, OptionError, check_choice
from gridproof.support.json_text import encoded
from gridproof.web.answers import captured, reasoned
from gridproof.web.fields import Download, check_fits, check_rows
from gridproof.web.games import game_record
from gridproof.web.reviews import review

_KINDS = "position", "regions"
_READ = *_KINDS, "deal", "replay"


def read(content: bytes, query: Mapping[str, str], time_limit: float) -> Record:
    """One board of a file or a pasted text. The name only says what kind of file it is."""
    kind, index, name = query.get("kind", "position"), query.get("index", "0"), query.get("name", "input")
    check_choice("kind", kind, _READ)
    if not (index.isdecimal() and len(index) < 10):
        raise OptionError("index must be a whole number, counted from 0")

    def read_as(kind: str) -> Record:
        if kind in _KINDS:
            return _board(content, name, kind, int(index), query)
        record: Record = {"boards": 1, "name": name, "notes": (), "status": "ok"}
        try:
            return record | (_deal(content, name) if kind == "deal" else review(content, name, time_limit))
        except BoardError as error:
            return record | {"status": "error", "message": str(error)}

    record = read_as(kind)
    if record["status"] == "ok" or int(index) or query.get("format") or query.get("symbols"):
        return record
    if evident := "replay" if is_replay(content, name) else "position" if is_picture(content) else None:
        return record | {"fits": None if kind == evident else evident}
    others = (each for each in _READ if each not in (kind, "replay") and read_as(each)["status"] == "ok")
    return record | {"fits": next(others, None)}


def _board(
    content: bytes, name: str, kind: str, place: int, query: Mapping[str, str], whole: bool = False
) -> Record:
    """Only the wanted board is parsed. With `count`, the others are counted to the end."""
    format, symbols = query.get("format") or None, query.get("symbols") or None
    reader: Kind[Any] = (
        Positions(None, format, symbols, whole=whole) if kind == "position" else Regions(format)
    )
    wanted, boards, end = None, 0, None if query.get("count") else place + 2
    for boards, each in enumerate(islice(streams.entries(io.BytesIO(content), name, reader), end), start=1):
        wanted = each if boards == place + 1 else wanted
    record: Record = {"boards": None if boards == end else boards}
    if wanted is None:
        return record | {"status": "error", "message": f"the input has only {counted(boards, 'board')}"}
    entry = wanted.read()
    board: Any = entry.board
    record |= {"name": name_of(entry.id), "notes": entry.notes}
    try:
        if board is None:
            raise BoardError(entry.error)
        if isinstance(board, System):
            raise BoardError(
                "this is a system of constraints, which has no grid to show; the command takes it"
            )
        rows, mines = (board.rows, board.mines) if kind == "position" else (list(map("".join, board)), None)
        check_rows(rows)
    except BoardError as error:
        return record | {"status": "error", "message": str(error)}
    if kind == "position" and board.sight:
        spare = board.sight.open_edges and not board.sight.box  # a link may have a total that is not in use
        total = _board(content, name, kind, place, query, whole=True)["mines"] if spare else mines
        record |= _seen(board, total, entry.notes)
    return record | {"status": "ok", "rows": rows, "mines": mines}


def _seen(position: Position, total: int | None, notes: Sequence[str]) -> Record:
    """The page words the doubts itself, as they change with each correction. `tips` warn of nothing."""
    assert position.sight
    usual, tips = notes_on(position, total), notes_on(Position.from_sight(Sight(position.sight.seen)), None)
    return vars(position.sight) | {
        "total": total,
        "notes": [note for note in notes if note not in usual],
        "tips": [note for note in notes if note in tips],
    }


def _deal(content: bytes, name: str) -> Record:
    deal = deal_in(content, name)
    check_fits(deal.height, deal.width)
    return game_record(Game.start(deal, seed=0))


def write(fields: Download, time_limit: float) -> bytes:
    """A file to download, or the link."""
    kind, format = fields.kind or "position", fields.format
    check_choice("kind", kind, _KINDS)
    if format in ("svg", "png"):
        picture = _picture(fields, time_limit) if kind == "position" else scenes.picture(captured(fields))
        return picture.png() if format == "png" else picture.svg().encode()
    if kind == "position":
        return _certificate(fields, time_limit) if format == "certificate" else _text(fields).encode()
    check_choice("format", format, ("text", "link", "svg", "png"))
    rows = captured(fields).before
    return "\n".join([*(rows if format == "text" else [addresses.address("regions", rows)]), ""]).encode()


def _text(fields: Download) -> str:
    """A file holds only what is beyond doubt. A link holds the doubts too, and a total that is not in use."""
    position = fields.position()
    if fields.open_edges and fields.format == "link":
        return addresses.address("position", position.rows, fields.mines, position.sight) + "\n"
    if fields.open_edges and fields.format == "mine":
        raise BoardError("a .mine file holds a whole board, and this one has an open edge; save it as text")
    return dumps(position, fields.format)


def _certificate(fields: Download, time_limit: float) -> bytes:
    """An archive with all that is needed to check the verdicts: the record, the evidence and the checker."""
    job = Job("prove", {"flags": fields.flag_mode(), "time_limit": time_limit / 3, "certificate": True})
    outcome = job.outcome(Entry("position", board=fields.position()))
    if not outcome.certificate or outcome.certificate.message:
        raise BoardError(outcome.message)
    with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr("results.jsonl", encoded(job.record(outcome)) + "\n")
        archive.write(gridproof_check.__file__, "gridproof_check.py")
        for name, text in outcome.certificate.files.items():
            archive.writestr(f"proofs/{name}", text)
    return content.getvalue()


def _picture(fields: Download, time_limit: float) -> Picture:
    outcome, _ = reasoned("analyze", fields, time_limit)
    return scenes.picture(outcome.result or fields.position(), conflict=outcome.conflict)
