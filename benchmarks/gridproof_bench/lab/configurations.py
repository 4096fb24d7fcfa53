"""From the axes of a comparison to the configurations that can run, each with a label."""

import importlib.util
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from operator import or_
from typing import Any

from gridproof.core.jobs.exporting import export_options
from gridproof.core.proving.options import Options, resolve
from gridproof.core.proving.solvers import SOLVERS
from gridproof.support.errors import OptionError
from gridproof_bench.lab.outside import EXACT, Command
from gridproof_encodings.plugins import attribute_of, file_of

Choice = dict[str, Any]
"""A value for some of the axes. Once it is checked, a command stands in it as the solver."""

ENCODING_AXES = ("encoding", "clue_encoding", "total_encoding")
AXES = (*ENCODING_AXES, "total_form", "order", "solver", "command", "count", "presolve", "counter", "backend")
_SWITCHES = ("presolve", "counter")
_NO_SHORTCUTS = {"presolve": False, "counter": False, "count": "full", "backend": "sat"}


@dataclass(frozen=True)
class Configuration:
    label: str
    options: Options
    command: Command | None
    defaults: tuple[str, ...] = ()
    """Options that the design leaves to defaults which differ between releases or systems."""

    @property
    def encodings(self) -> list[str]:
        return [*filter(None, (self.options.clue_encoding, self.options.total_encoding))]

    @property
    def outside(self) -> bool:
        """Whether its solver is a program, or Exact."""
        return bool(self.command) or self.options.solver == EXACT

    @property
    def library(self) -> str | None:
        """A large one that it may need, which is to be imported off the clock."""
        return "highspy" if self.options.total_form == "residual" else None


def usual_form(count: str) -> str:
    """Where the total is one constraint, the encoding under study is to do the work on it."""
    return "plain" if count == "full" else "residual"


def configurations(
    axes: Mapping[str, Sequence[Any]], also: Sequence[Choice], job: str, hard: bool, systems: bool
) -> tuple[list[Configuration], list[str]]:
    """Those that can run; and the pairings that cannot, each with the reason.

    On `hard` boards the engine's shortcuts are off, unless the counter, which needs the others, is an axis.
    Few `systems` have a total, so there its encoding serves for the constraints too, unless they have one.
    """
    lists = [[{axis: value} for value in axes[axis]] for axis in axes if axis not in ("solver", "command")]
    solvers = [{axis: value} for axis in ("solver", "command") for value in axes.get(axis, ())]
    pairings = (reduce(or_, parts) for parts in product(*lists, solvers or [{}]))
    choices = [_checked(each, job) for each in (*pairings, *also)]
    commands = {each["solver"] for each in choices if isinstance(each.get("solver"), Command)}
    taken = {*SOLVERS, *(each.get("solver") for each in choices)}
    if len({each.name for each in commands} - taken) < len(commands):
        raise OptionError("each command needs a name of its own, which is not that of a solver")
    varying = [axis for axis in AXES if len({str(choice.get(axis)) for choice in choices}) > 1]
    plain = job == "decide" or (hard and not any("counter" in choice for choice in choices))
    found: dict[Options, Configuration] = {}
    refused = []
    for choice in choices:
        command = choice["solver"] if isinstance(choice.get("solver"), Command) else None
        if (command and command.format != "dimacs") or choice.get("solver") == EXACT:
            choice = {axis: value for axis, value in choice.items() if axis not in ENCODING_AXES}
        shown = [axis for axis in varying or AXES if axis in choice]
        label = ", ".join(_named(axis, choice[axis], varying) for axis in shown) or "default"
        if systems and "total_encoding" in choice and "encoding" not in choice:
            choice = {"clue_encoding": choice["total_encoding"]} | choice
        try:
            options = _options((_NO_SHORTCUTS if plain else {}) | choice, job, command)
        except OptionError as reason:
            refused.append(f"{label}: {reason}")
            continue
        while options not in found and label in (each.label for each in found.values()):
            label += "'"
        named = choice.keys() & {"encoding", "total_encoding"}
        defaults: tuple[str, ...] = ("flags",) if named else ("flags", "total_encoding")
        defaults += () if "solver" in choice else ("solver",)
        found.setdefault(options, Configuration(label, options, command, defaults))
    return list(found.values()), refused


def _options(choice: Choice, job: str, command: Command | None) -> Options:
    whole = command or choice.get("solver") == EXACT
    shortcuts = [axis for axis, value in _NO_SHORTCUTS.items() if choice.get(axis, value) != value]
    if shortcuts and (job == "decide" or whole):
        raise OptionError(f"the solver gets the whole formula, so it has no choice of {shortcuts[0]}")
    if not whole:
        usual: Choice = {"total_form": usual_form(choice.get("count", "lazy"))}
        return resolve(**choice if choice.get("backend") == "csp" else usual | choice)
    to, name = (command.format, command.name) if command else ("opb", EXACT)
    shaping: Choice = {axis: choice.get(axis) for axis in (*ENCODING_AXES, "order", "total_form")}
    options = replace(export_options(to, **shaping), solver=name, presolve=False)
    return options if to == "dimacs" else replace(options, clue_encoding=None, total_encoding=None)


def _checked(choice: Choice, job: str) -> Choice:
    """A value that is wrong by itself is an error. Only a pairing is merely left out."""
    choice = dict(choice)
    command = choice.pop("command", None)
    for axis, value in choice.items():
        kind, words = (bool, "true or false") if axis in _SWITCHES else (str, "names")
        if not isinstance(value, kind):
            raise OptionError(f"{axis} takes {words}, not {value!r}")
        alone: Choice = {axis: value} if axis not in ENCODING_AXES else {axis: value, "solver": "minicard"}
        if alone != {"solver": EXACT}:
            resolve(**alone)
        elif not importlib.util.find_spec(EXACT):
            raise OptionError("the solver exact is not installed: pip install 'gridproof[exact]'")
    if command is None:
        return choice
    if job != "decide" or "solver" in choice:
        raise OptionError("a command stands in place of a solver, and only in the job decide")
    command = Command.parse(command)
    if not shutil.which(program := command.words[0]):
        raise OptionError(
            f"the program {program} of the command {command.name} is not there, or cannot be run"
        )
    return choice | {"solver": command}


def _named(axis: str, value: Any, varying: Sequence[str]) -> str:
    if isinstance(value, Command):
        return value.name
    if axis in _SWITCHES:
        return axis if value else f"no {axis}"
    if axis in ENCODING_AXES and (path := file_of(value)):
        value = attribute_of(value, path.stem)
    several = axis in ENCODING_AXES[1:] and len(set(varying) & set(ENCODING_AXES)) > 1
    return f"{axis.partition('_')[0]} {value}" if several else str(value)
