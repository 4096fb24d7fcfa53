"""Boards to measure on. Each generator draws from the `random.Random` it is given, and from nothing else."""
