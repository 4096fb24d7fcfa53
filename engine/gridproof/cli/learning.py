"""The subcommands that make tasks for language models, and mark the replies."""

import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import IO, Any

import click

from gridproof.cli import options
from gridproof.cli.output import printable, tell
from gridproof.cli.progress import tracked
from gridproof.minesweeper.playing.terms import RULES, SPLITS
from gridproof.render.records import RECORD_VERSION
from gridproof.support.english import name_of
from gridproof.support.errors import OptionError
from gridproof.support.files import cut
from gridproof.support.json_text import encoded

_FAULTS = {
    "lucky": "listed but not provable",
    "wrong": "listed but provably wrong",
    "invalid": "listed but not hidden",
    "missed": "provable but not listed",
}

_records = options.group(
    options.as_json("Print one JSON object a line for each task."),
    click.option("--output", metavar="FILE", help="Write those objects to this file."),
    options.overwrite,
)


@click.command()
@click.option("--board", default="6x6x6", metavar="SIZE", help="WIDTHxHEIGHTxMINES.")
@options.number("--count", "So many distinct tasks.", default=1)
@options.choice("--split", SPLITS, "The two never share a position.")
@options.seed("The same seed gives the same tasks.")
@options.number(
    "--difficulty",
    "The clues in the hardest reason, with the total as one. At 0, nothing is provable.",
    least=0,
)
@click.option("--needs-total", is_flag=True, help="Only tasks in which some cell takes the total to prove.")
@options.choice("--rule", RULES, "Of the games' first click.")
@_records
def tasks(as_json: bool, output: str | None, overwrite: bool, **choices: Any) -> int:
    """Make tasks for language models, each with a prompt and its complete key."""
    from gridproof import learning  # it imports NumPy

    made = tracked(learning.tasks(**choices), choices["count"], "tasks")
    with ExitStack() as stack:
        write = _writer(stack, as_json, output, overwrite)
        for task in stack.enter_context(closing(made)):
            write(task)
            if not (as_json or output):
                key = encoded({name: task[name] for name in ("safe", "mined")}, spaced=True)
                print(
                    f"Task {task['id']}, difficulty {task['difficulty']}\n\n{task['prompt']}\n\nKey: {key}\n"
                )
    return 0


@click.command()
@click.argument("source", metavar="TASKS")
@click.argument("replies", type=click.File("rb"), required=False)
@click.option("--safe", metavar="FIELD", help="The field of a task that lists its safe cells.")
@click.option(
    "--mined", metavar="FIELD", help="That of its mines. With only one of these, only that list counts."
)
@options.field
@options.symbols
@options.mines
@options.time_limit("For each task. One that is not settled by then is left out.")
@_records
def score(
    source: str, replies: IO[bytes] | None, as_json: bool, output: str | None, overwrite: bool, **choices: Any
) -> int:
    """Mark the REPLIES to tasks, matched by id. Without replies, audit the tasks' own keys.

    REPLIES is JSON Lines, each with an "id" and a "reply".
    """
    from gridproof.learning.scoring import ReplyTotals, read_replies, scored

    piped = replies is getattr(sys.stdin, "buffer", False)
    if piped and source == "-":
        raise OptionError("only one of TASKS and REPLIES can be standard input")
    lists = {name: field for name in ("safe", "mined") if (field := choices.pop(name))}
    texts = read_replies(replies.read(), replies.name) if replies else None
    totals, faults, notes = ReplyTotals(), 0, set[str]()
    with ExitStack() as stack:
        inputs = ["-" if piped else replies.name] if replies else []
        write = _writer(stack, as_json, output, overwrite, *inputs)
        for record in scored(source, texts, lists or {"safe": "safe", "mined": "mined"}, **choices):
            write(record)
            name = name_of(record["id"])
            for note in sorted(set(record.get("notes", ())) - notes):
                tell(f"{name}: note: {note}")
                notes.add(note)
            if record["status"] != "ok":
                tell(f"{name}: {record['status']}: {record['message']}")
                faults += 1
                continue
            totals.add(record)
            for kind, words in () if replies or as_json or output else _FAULTS.items():
                if record[kind]:
                    print(printable(f"{name}: {words}: {' '.join(map(str, record[kind]))}"))
        write({"version": RECORD_VERSION, "summary": totals.summary()})
    if not as_json:
        _print_summary(totals.summary(), ["unreadable", "missing"] if replies else [])
    return int(faults > 0)


def _writer(
    stack: ExitStack, as_json: bool, path: str | None, overwrite: bool, *inputs: str
) -> Callable[[dict[str, Any]], None]:
    """The file keeps what it had until there is a record to write."""
    file = stack.enter_context(options.guard(overwrite, *inputs).opened(path)) if path else None
    started = False

    def write(record: dict[str, Any]) -> None:
        nonlocal started
        if as_json:
            print(encoded(record))
        if file:
            if not started:
                cut(file)
            started = True
            file.write(f"{encoded(record)}\n".encode())

    return write


def _print_summary(rows: list[dict[str, Any]], more: list[str]) -> None:
    names = [*more, "provable", *_FAULTS]
    table = [["difficulty", "tasks", "correct", "95% interval", *names]] if rows else []
    for row in rows:
        share, interval = f"{row['correct'] / row['tasks']:.1%}", "{:.1%} to {:.1%}".format(*row["interval"])
        counts = (f"{row[name]:,}" for name in names)
        table.append([printable(str(row["difficulty"])), f"{row['tasks']:,}", share, interval, *counts])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for line in table:
        print(*map(str.rjust, line, widths), sep="  ")
