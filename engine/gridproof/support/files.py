"""The one way to a file that is written: no input is replaced, nothing else unasked, and no two runs meet."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any

from gridproof.support.arguments import argument
from gridproof.support.errors import OptionError

Place = str | os.PathLike[str]

_HEAD = 400
_STARTS = {
    "records": rb'\{"version": ?[0-9]+, ?"digest": ?"',
    "table": rb"(?:\xef\xbb\xbf)?board,id,status,",
    "picture": rb'\x89PNG.{,50}tEXtSoftware\0gridproof|<svg xmlns=\S+ xmlns:xlink=\S+ role="img" [^>]+'
    rb"font-family=.Helvetica, Arial, 'Liberation Sans'",
    "labels": rb'\{"format": ?"gridproof labels"',
    "layouts": rb"\x93NUMPY.{4}\{'descr': '\|b1'",
    "games": rb"\x93NUMPY.{4}\{'descr': '[<>]i8', [^(]+\(\d+,\)",
    "position": rb'# gridproof position|\{"format": "gridproof position", "version": \d+, "rows"'
    rb'|\{"format": "gridproof system"'
    rb"|\d+x\d+x\d+\r?\n|http://127.0.0.1:\d+/#position=|https://puzz.link/p\?mines/",
    "game": rb'\{"format": "gridproof game"',
    "study": rb"# The design of the study in this folder",
    "report": rb"<!doctype html>\n.*<title>gridproof study</title>",
}
"""How each kind of file that gridproof writes begins."""

RESULTS = "records", "table", "picture"
"""The kinds that may lie among boards, and are not read as boards."""


def is_own(path: Place, *kinds: str) -> bool:
    """Whether there is a file that begins like one of these kinds."""
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                head = file.read(_HEAD)
            return any(re.match(_STARTS[kind], head, re.DOTALL) for kind in kinds)
    return False


class Guard:
    """Decides which files a run may write. `inputs` are the files and folders that it reads, or `-`.

    Where a method takes `ours`, that says that what is in the file may go even without `overwrite`.
    """

    def __init__(self, overwrite: bool = False, inputs: Iterable[Place] = ()) -> None:
        self.overwrite = overwrite
        self._files: set[tuple[int, int]] = set()
        self._folders: list[Path] = []
        for source in inputs:
            with suppress(OSError, ValueError):
                self._files.add(_identity(0 if source == "-" else source))
                self._folders += [Path(source).resolve()] if os.path.isdir(source) else []

    def is_input(self, path: Place) -> bool:
        """Under any name. A folder that is read may hold links, so those are followed."""
        if not os.path.isfile(path):
            return False
        if self._folders and not is_own(path, *RESULTS) and os.path.getsize(path):
            self._files.update(_within(self._folders))
            self._folders = []
        return _identity(path) in self._files

    def check(self, *paths: Place, ours: bool = False, resumable: bool = False) -> None:
        """Raise `OptionError` unless they may be written. An empty file, a device or a pipe loses nothing."""
        for path in paths:
            if os.path.isdir(path):
                raise OptionError(f"{path} is a folder; name a file")
            if self.is_input(path):
                raise OptionError(f"{path} is an input, so it is kept. Name another place for the results")
            if not (ours or self.overwrite) and os.path.isfile(path) and os.path.getsize(path):
                other = f"Go on with it by {argument('resume', True)}" if resumable else "Name another file"
                raise OptionError(f"{path} exists. {other}, or replace it by {argument('overwrite', True)}")

    def write(self, path: Place, content: str | bytes, ours: bool = False) -> None:
        """The file appears whole, so a kill or a full disk leaves what was there before."""
        self.check(path, ours=ours)
        data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
        if os.path.exists(path) and not (os.path.isfile(path) and os.access(path, os.W_OK)):
            Path(path).write_bytes(data)  # a device takes it, and a protected file refuses it
            return
        real = Path(os.path.realpath(path))
        draft = real.with_name(f".{os.urandom(8).hex()}.draft")
        try:
            draft.write_bytes(data)
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        finally:
            with suppress(OSError):
                draft.unlink()

    @contextmanager
    def opened(self, path: Place, ours: bool = False, resumable: bool = False) -> Iterator[IO[Any]]:
        """A binary file that grows, for this run alone. It is unchanged until the caller truncates it."""
        regular = os.path.isfile(path) or not os.path.exists(path)
        with _locked(path) if regular else nullcontext():
            self.check(path, ours=ours, resumable=resumable)
            with writing_to(path):
                descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o666)
            with open(descriptor, "wb") as file:
                yield file


def cut(file: IO[bytes], size: int = 0) -> None:
    """Keep only the start of a file from `Guard.opened`, and go on from there. A device has no start."""
    if os.path.isfile(file.fileno()):
        file.truncate(file.seek(size))


@contextmanager
def writing_to(path: Place) -> Iterator[None]:
    """Report a failure to open the file as a wrong option."""
    try:
        yield
    except OSError as error:
        raise OptionError(f"cannot write to {path}: {error.strerror}") from None


def _identity(file: Place | int) -> tuple[int, int]:
    status = os.stat(file)
    return status.st_dev, status.st_ino


def _within(folders: list[Path]) -> Iterator[tuple[int, int]]:
    """The files there, other than gridproof's results."""
    for path in (path for folder in folders for path in folder.rglob("*")):
        with suppress(OSError):
            if path.is_file() and path.stat().st_size and not is_own(path, *RESULTS):
                yield _identity(path)


@contextmanager
def _locked(path: Place) -> Iterator[None]:
    """Keep other runs from a file. The lock is a hidden file beside it, so anyone can still read this one."""
    from filelock import FileLock, Timeout  # slow to import

    real = Path(os.path.realpath(path))
    lock = FileLock(real.with_name(f".{real.name}.lock"), blocking=False, thread_local=False)
    with writing_to(path):
        real.parent.stat()  # or the lock would make the folder
        try:
            lock.acquire()
        except Timeout:
            raise OptionError(f"another run is writing to {path}") from None
    try:
        yield
    finally:
        with suppress(OSError):
            os.remove(lock.lock_file)
        lock.release()
