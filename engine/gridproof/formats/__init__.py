"""Read boards as people save them, and write them. What is ambiguous or broken is refused."""

from gridproof.formats.entry import Entry
from gridproof.formats.registry import FORMATS, REGION_FORMATS
from gridproof.formats.sources import load, parse, read_positions, read_regions
from gridproof.formats.writers import dumps, save

__all__ = [
    "FORMATS",
    "REGION_FORMATS",
    "Entry",
    "dumps",
    "load",
    "parse",
    "read_positions",
    "read_regions",
    "save",
]
