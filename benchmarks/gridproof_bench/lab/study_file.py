"""A study's design as a TOML file. The paths in it start from the file's own folder."""

import os
import tomllib
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from gridproof import OptionError
from gridproof.support.files import Guard, is_own
from gridproof_bench.lab.configurations import ENCODING_AXES
from gridproof_bench.lab.design import Comparison
from gridproof_bench.lab.outside import Command
from gridproof_encodings.plugins import file_of

FILE = "study.toml"
_VERSION = 1
_HEADING = "# The design of the study in this folder. Each run of the study writes it again.\n"


def read_study(path: Path, without: Collection[str] = ()) -> dict[str, Any]:
    """With its paths starting from the working folder, and its comparisons `without` some keys."""
    try:
        study = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise OptionError(f"cannot read the study {path}: {error}") from None
    if (version := study.pop("version", _VERSION)) != _VERSION:
        raise OptionError(f"the study {path} has version {version!r}, and this release reads {_VERSION}")
    for comparison in study.get("comparison", ()) if without else ():
        for key in without:
            comparison.pop(key, None)
    return dict(_moved("", study, lambda each: str(path.parent / each)))


def code_in(study: Any, key: str = "") -> Iterator[str]:
    """The programs and the Python files that a study would run."""
    if isinstance(study, dict):
        yield from (code for name, each in study.items() for code in code_in(each, name))
    elif isinstance(study, list):
        yield from (code for each in study for code in code_in(each, key))
    elif key == "command" or (key in ENCODING_AXES and file_of(str(study))):
        yield str(study)


def saver(folder: Path, comparisons: Sequence[Comparison], guard: Guard) -> Callable[[], object]:
    """What saves the design there. Raises `OptionError` at once if that would replace a person's own file.

    A file that the design was read from stays as it is.
    """
    path, home = folder / FILE, folder.resolve()
    if guard.is_input(path):
        return lambda: None
    guard.check(path, ours=(ours := is_own(path, "study")))
    tables = _moved("", [each.table for each in comparisons], lambda each: _seen_from(home, each))
    return lambda: guard.write(
        path, _HEADING + tomli_w.dumps({"version": _VERSION, "comparison": tables}), ours
    )


def _seen_from(home: Path, path: str) -> str:
    """With slashes, which every system reads. On Windows, no relative path leads to another drive."""
    whole = Path(path).absolute()
    return (Path(os.path.relpath(whole, home)) if whole.drive == home.drive else whole).as_posix()


def _moved(key: str, value: Any, move: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {name: _moved(name, each, move) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_moved(key, each, move) for each in value]
    if not isinstance(value, str):
        return value
    if key == "command":
        return str(Command.parse(value).moved(move))
    is_board_file = key == "boards" and value != "-" and "://" not in value
    return move(value) if is_board_file or (key in ENCODING_AXES and file_of(value)) else value
