"""Solvers that are programs, whose output is as in the SAT competitions."""

import os
import re
import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from gridproof import OptionError
from gridproof_bench.lab.questions import Answer

EXACT = "exact"
SUFFIXES = {"dimacs": ".cnf", "opb": ".opb", "opb-classic": ".classic.opb", "knf": ".knf"}

_BY_LINE: dict[str, Answer] = {"SATISFIABLE": "sat", "OPTIMUM FOUND": "sat", "UNSATISFIABLE": "unsat"}
_BY_EXIT: dict[int, Answer] = {10: "sat", 30: "sat", 20: "unsat"}  # 30 adds that the search is complete
_FIGURE = re.compile(r"c\s+(conflicts|decisions|propagations)\s*[:\s]\s*(\d{1,18})\b", re.IGNORECASE)
_LITERAL = re.compile(r"([-~]?)x?(\d{1,18})")


@dataclass(frozen=True)
class Command:
    name: str
    words: tuple[str, ...]
    format: str

    @classmethod
    def parse(cls, text: object) -> "Command":
        """From `NAME=PROGRAM ARGUMENTS`. Raises `OptionError`."""
        name, equals, rest = str(text).partition("=")
        if not (isinstance(text, str) and equals and re.fullmatch(r"[^{}]*[^{}\s][^{}]*", name)):
            raise OptionError(f"a command is written as 'NAME=PROGRAM {{dimacs}}', and not as {text!r}")
        try:
            program, *arguments = _words(rest) or [""]
        except ValueError as error:
            raise OptionError(f"the command of {name} cannot be split into words: {error}") from None
        formats = [each for each in SUFFIXES if any(f"{{{each}}}" in word for word in arguments)]
        if len(formats) != 1:
            raise OptionError(
                f"the command of {name} needs a program, and then just one of {{dimacs}}, {{opb}} and {{knf}}"
            )
        return cls(name.strip(), (program, *arguments), formats[0])

    def __str__(self) -> str:
        mark = f"{{{self.format}}}"
        return f"{self.name}={' '.join(word if word == mark else shlex.quote(word) for word in self.words)}"

    def moved(self, move: Callable[[str], str]) -> "Command":
        """With another path to its program, unless that is to be looked up on the PATH."""
        program, *arguments = self.words
        if os.path.dirname(program):
            program = move(program)
            program = program if os.path.dirname(program) else os.path.join(os.curdir, program)
        return replace(self, words=(program, *arguments))

    def on(self, path: Path) -> list[str]:
        return [word.replace(f"{{{self.format}}}", str(path)) for word in self.words]


def _words(line: str) -> list[str]:
    """As a shell splits it. On Windows a backslash escapes nothing, since paths are written with it."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", "" if os.name == "nt" else "\\"
    return list(lexer)


@dataclass
class SolverReply:
    """What a solver said."""

    answer: Answer | None = None
    model: list[int] | None = None
    figures: dict[str, int] = field(default_factory=dict)
    fault: str | None = None
    """Why it cannot be taken at its word."""


def read_reply(lines: Iterable[str], status: int) -> SolverReply:
    """From a solver's output and its exit status. Either may give the answer, but they must not differ.

    >>> read_reply(["c conflicts: 7  0.1 per second", "s SATISFIABLE", "v x1 -x2", "v 3 0"], 10)
    SolverReply(answer='sat', model=[1, -2, 3], figures={'conflicts': 7}, fault=None)
    """
    reply, claims = SolverReply(), {_BY_EXIT.get(status)}
    for line in lines:
        kind, *words = line.split() or [""]
        if kind == "s":
            claims.add(_BY_LINE.get(" ".join(words)))
        elif kind == "v":
            found = [match for word in words if (match := _LITERAL.fullmatch(word))]
            if len(found) < len(words):
                reply.fault = f"a line of its model cannot be read: {line.strip()[:80]}"
            reply.model = reply.model or []
            reply.model += (-int(each[2]) if each[1] else int(each[2]) for each in found if int(each[2]))
        elif figure := _FIGURE.match(line):
            reply.figures[figure[1].lower()] = int(figure[2])
    answers = [each for each in claims if each]
    if status and status not in _BY_EXIT:
        reply.fault = f"ended with status {status}"
    elif len(answers) > 1:
        reply.fault = f"said both satisfiable and unsatisfiable, and ended with status {status}"
    elif answers:
        reply.answer = answers[0]
    return reply
