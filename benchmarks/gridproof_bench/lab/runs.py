"""A run: one configuration on one board, under limits. Whatever happens is one record."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property

from gridproof.core.proving.meter import Meter
from gridproof.render.records import Record
from gridproof_bench.lab.configurations import Configuration, usual_form
from gridproof_bench.lab.design import Comparison
from gridproof_bench.lab.instances import Instance
from gridproof_bench.lab.journal import digest_of, new_record
from gridproof_bench.machine import this_machine
from gridproof_encodings import find_encoding, propagation
from gridproof_encodings.plugins import file_of

KIND = "encodings"
FILE = "records.jsonl"
SOLVED, WRONG = "solved", "wrong"


@dataclass(frozen=True)
class StudyRun:
    comparison: str
    configuration: Configuration
    time_limit: float
    memory_limit: float
    instance: Instance
    repeat: int
    """The first is 0, and is not shuffled."""
    sitting: bytes
    """The same for all the runs of one command, which may share what a process has loaded."""

    @cached_property
    def digest(self) -> str:
        """An encoding from a file counts by its text and not its folder, so that versions are never mixed."""
        options, command, instance = self.configuration.options, self.configuration.command, self.instance
        names = (options.clue_encoding, options.total_encoding)
        paths = filter(None, (file_of(name or "") for name in names))
        files = [path.read_text(encoding="utf-8", errors="replace") for path in paths]
        shaping = [name and os.path.basename(name) for name in names]
        board, limits = (instance.name, *instance.content), (self.time_limit, self.memory_limit)
        more = (
            self.repeat,
            instance.question,
            command and str(command.moved(os.path.basename)),
            options.total_form != usual_form(options.count) and options.total_form,
        )
        shortcuts = options.order, options.solver, options.count, options.presolve, options.counter
        return digest_of(self.comparison, *board, [*shaping, *shortcuts], limits, files, *filter(None, more))

    def record(self, outcome: Record) -> Record:
        instance, configuration, question = self.instance, self.configuration, self.instance.question
        limits = {"time_limit": self.time_limit, "memory_limit": self.memory_limit}
        name = f"{self.comparison} / {configuration.label} / {instance.name}"
        name += f" / {self.repeat}" if self.repeat else ""
        return new_record(KIND, self.digest, name, vars(configuration.options) | limits, "") | {
            "message": None,
            "comparison": self.comparison,
            "job": "decide" if question else "prove",
            "configuration": configuration.label,
            "command": configuration.command and str(configuration.command),
            "strength": " / ".join(dict.fromkeys(map(_strength, configuration.encodings))) or None,
            "instance": instance.name,
            "family": instance.family,
            "seed": instance.seed,
            "total": instance.total,
            "repeat": self.repeat,
            "height": instance.shape[0],
            "width": instance.shape[1],
            "board": digest_of(*instance.content),
            **(question._asdict() if question else dict.fromkeys(("cell", "assume", "expected"))),
            **dict.fromkeys(("answer", "seconds", "cpu_seconds", "peak_mb", *asdict(Meter()))),
            **outcome,
            "machine": asdict(this_machine()),
        }


@cache
def _strength(name: str) -> str:
    return propagation(find_encoding(name))


def runs_of(comparisons: Sequence[Comparison], tell: Callable[[str], object]) -> Iterator[StudyRun]:
    """Board by board, so that a slow spell of the machine hits all configurations alike."""
    sitting = os.urandom(8)
    for each in comparisons:
        limits = each.time_limit, each.memory_limit
        for instance in each.boards.asked(tell) if each.job == "decide" else each.boards.instances():
            for repeat in range(each.repeats):
                for configuration in each.configurations:
                    yield StudyRun(each.name, configuration, *limits, instance, repeat, sitting)
