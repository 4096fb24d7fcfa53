"""What tells the results of a batch apart."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Labelled:
    """In a batch that was read from a source, a result has the `id` and `meta` of its board.

    `notes` are what the reader had to say of that board.
    """

    id: Any = field(default=None, repr=False, compare=False)
    meta: Any = field(default=None, repr=False, compare=False)
    notes: tuple[str, ...] = field(default=(), repr=False, compare=False)
