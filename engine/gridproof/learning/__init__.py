"""For training and testing models: a Gymnasium environment, and tasks with complete keys."""

from contextlib import suppress

from gridproof.learning.making import tasks
from gridproof.learning.marking import Marks, mark
from gridproof.minesweeper.playing.training import split_of

__all__ = ["Marks", "mark", "split_of", "tasks"]

with suppress(ImportError):  # only the environment needs it
    import gymnasium

    gymnasium.register(
        "Minesweeper-v0",
        entry_point=f"{__name__}.environment:MinesweeperEnv",
        vector_entry_point=f"{__name__}.environment:MinesweeperVectorEnv",
    )
