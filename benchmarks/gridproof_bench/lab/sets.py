"""Benchmark sets: the formulas of the job `decide` as files, with a manifest of their answers."""

import json
import os
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from gridproof.core.proving.options import Options
from gridproof.support.files import Guard, cut
from gridproof_bench.lab.instances import OWN, Instance
from gridproof_bench.lab.outside import SUFFIXES

MANIFEST = "manifest.jsonl"
_VERSION = 1


def write_set(
    folder: Path, instances: Iterable[Instance], formats: Mapping[str, Options], guard: Guard
) -> list[str | None]:
    """Each instance must have a question. Returns the expected answer of each file."""
    stems = {
        f"{OWN}-{each.name.partition(':')[0]}" if ":" in each.name else each.name: each for each in instances
    }
    names = (MANIFEST, *(stem + SUFFIXES[to] for stem in stems for to in formats))
    guard.check(*(folder / name for name in names))
    folder.mkdir(parents=True, exist_ok=True)
    answers: list[str | None] = []
    with guard.opened(folder / MANIFEST) as manifest:
        cut(manifest)
        for stem, instance in stems.items():
            subject, question = instance.subject, instance.question
            assert question
            for to, options in formats.items():
                text = instance.problem(options).written(to, options).text.encode()
                guard.write(path := folder / (stem + SUFFIXES[to]), text)
                line = {"version": _VERSION, "file": path.name, "format": to, **question._asdict()}
                line |= {"family": instance.family, "size": max(instance.shape), "seed": instance.seed}
                for key in "clue_encoding", "total_encoding":
                    line[key] = os.path.basename(getattr(options, key)) if to == "dimacs" else None
                line |= {"order": options.order, "total_form": options.total_form}
                line["sha256"] = sha256(text).hexdigest()
                line |= {"rows": getattr(subject, "rows", None), "mines": subject.mines}
                manifest.write(f"{json.dumps(line)}\n".encode())
                answers.append(question.expected)
    return answers
