"""The terms of a deal, apart from the player so that the command can name them without importing it."""

RULES = ("classic", "modern")
"""The first click is safe; or it is a zero."""
TRIES = 2000
"""For a board that needs no guess."""
SECONDS = 30
"""The time limit for a puzzle, or for a board of a given difficulty."""
DIFFICULTIES = ("easy", "medium", "hard")
SPLITS = ("train", "test")


def rule_for(rule: str | None, no_guess: bool) -> str:
    """The rule that was asked for, or else the usual one."""
    return rule or ("modern" if no_guess else "classic")
