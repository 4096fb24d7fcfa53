"""Surrounded Regions: capture every region of "O" that is not 4-connected to the border."""

from gridproof.regions.capture import METHODS, solve
from gridproof.regions.survey import Region, find_regions

__all__ = ["METHODS", "Region", "find_regions", "solve"]
