"""Read boards as people save them. What is ambiguous or broken is refused with its cause and place."""

from gridproof.formats.entry import Entry
from gridproof.formats.registry import FORMATS, REGION_FORMATS
from gridproof.formats.sources import load, parse, read_positions, read_regions

__all__ = ["FORMATS", "REGION_FORMATS", "Entry", "load", "parse", "read_positions", "read_regions"]
