"""A study's file of records: one line for each run, so that a study that was cut short can go on."""

import json
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import Any, Protocol, TypeVar

from gridproof import OptionError
from gridproof.batch.store import Store
from gridproof.render.records import RECORD_VERSION, Record
from gridproof.support.files import Guard, is_own
from gridproof.support.workers.runner import Work, Workers

STUDY_VERSION = 1
REPORT = "report.html"


class Digested(Protocol):
    @property
    def digest(self) -> str: ...


T = TypeVar("T", bound=Digested)


@dataclass(frozen=True)
class Journal:
    path: Path
    resume: bool = False
    guard: Guard = field(default_factory=Guard)

    def fill(
        self, tasks: Sequence[T], work: Work[T, Record], workers: Workers, starting: Callable[[], object]
    ) -> Generator[Record, None, None]:
        """The record of each task, as it is found in the file or else run and written.

        `starting` is called once the file is known to suit these tasks.
        """
        self.guard.check(report := self.path.with_name(REPORT), ours=is_own(report, "report"))
        self.path.parent.mkdir(parents=True, exist_ok=True)
        missing = {task.digest: task for task in tasks}
        with ExitStack() as stack:
            store = Store(stack, str(self.path), self.resume, self.guard)
            for record in store.records():
                if missing.pop(record["digest"], None) is None:
                    raise store.refusal(
                        f"its run {json.dumps(record['id'])[:200]} is no part of this study, "
                        "or had other limits, boards or encoding files"
                    )
                yield record
            starting()
            store.start()
            for record in stack.enter_context(closing(workers.run(work, missing.values()))):
                store.write(json.dumps(record))
                yield record

    def read(self, kind: str) -> list[Record]:
        """The whole records, which must be of this kind of study."""
        with self.path.open("rb") as file:
            lines = [line for line in file if line.endswith(b"\n")]
        records = []
        for number, line in enumerate(lines, start=1):
            try:
                records.append(record := json.loads(line))
                if (record["study"], record["study_version"]) != (kind, STUDY_VERSION):
                    raise ValueError
            except (ValueError, TypeError, KeyError):
                raise OptionError(
                    f"line {number} of {self.path} is not a record that this version reads"
                ) from None
        return records


def digest_of(*parts: Any) -> str:
    return blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=8).hexdigest()


def new_record(kind: str, digest: str, name: str, options: Record, status: str) -> Record:
    """The fields that every record of a study starts with."""
    head = {"version": RECORD_VERSION, "digest": digest, "study": kind, "study_version": STUDY_VERSION}
    return head | {"id": name, "options": options, "status": status}
