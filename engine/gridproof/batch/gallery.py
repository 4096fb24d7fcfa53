"""The pictures of a batch: one file, or one for each board."""

import glob
import os
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from gridproof.core.system import System
from gridproof.render.outcome import Outcome
from gridproof.render.pictures.drawing import suffix_of
from gridproof.render.pictures.scenes import picture
from gridproof.render.window import Window
from gridproof.support.english import name_of
from gridproof.support.errors import OptionError
from gridproof.support.files import Guard, is_own

T = TypeVar("T")

_NUMBER = "{n}"
_MOST_TITLE = 80  # characters. The id may be a whole link.


class Gallery:
    """`{n}` in the name stands for a board's place in the input, from 1. No id is ever part of a name."""

    def __init__(self, name: str, view: Window | None, guard: Guard, resume: bool) -> None:
        suffix_of(name)
        self._name, self._view, self._guard, self._resume = name, view, guard, resume

    def checked(self, boards: Iterator[T]) -> Iterator[T]:
        """The same boards, once it is clear that their pictures have a place."""
        self._path(1)
        parts = str(Path(self._name)).split(_NUMBER)  # with the separator that glob gives
        numbered = re.compile("[1-9][0-9]*".join(map(re.escape, parts)))
        for path in filter(numbered.fullmatch, glob.iglob("*".join(map(glob.escape, parts)))):
            self._guard.check(path, ours=self._is_ours(path))
        if _NUMBER in self._name:
            return boards
        first = list(islice(boards, 2))
        if len(first) > 1:
            stem, suffix = os.path.splitext(self._name)
            each = f"{stem}-{_NUMBER}{suffix}"
            raise OptionError(
                f"a picture holds one board, and the input has several; for one each, name {each}"
            )
        return chain(first, boards)

    def write(self, number: int, outcome: Outcome[Any, Any]) -> str | None:
        """A board that has neither a result nor a conflict gets no picture. Returns any note on that."""
        if isinstance(outcome.entry.board, System):
            return "a system has no grid, so there is no picture of it"
        subject = outcome.entry.board if outcome.conflict else outcome.result
        if subject is not None:
            name, view = name_of(outcome.entry.id), self._view and str(self._view)
            name = os.path.basename(name) if os.path.isabs(name) else name  # pictures are passed around
            title = name if len(name) <= _MOST_TITLE else f"{name[:_MOST_TITLE]}..."
            drawn = picture(subject, title=title, view=view, conflict=outcome.conflict)
            path = self._path(number)
            self._guard.write(path, drawn._content(path), self._is_ours(path))
        return None

    def _is_ours(self, path: str) -> bool:
        return self._resume and is_own(path, "picture")

    def _path(self, number: int) -> str:
        path = self._name.replace(_NUMBER, str(number))
        if not os.path.isdir(folder := os.path.dirname(path) or "."):
            raise OptionError(f"there is no folder {folder} for the picture")
        self._guard.check(path, ours=self._is_ours(path))
        return path
