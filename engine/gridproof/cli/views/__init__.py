"""Results as a person reads them in a terminal. Colour only repeats what the symbols say."""

from typing import Any

from gridproof.cli.views.capture import show_capture
from gridproof.cli.views.screen import Screen
from gridproof.cli.views.verdicts import show_verdicts
from gridproof.cli.window import Window
from gridproof.outcomes import Outcome
from gridproof.proving.verdicts import Verdicts


def show(name: str, outcome: Outcome[Any, Any], window: Window | None) -> None:
    screen = Screen(window)
    if isinstance(outcome.result, Verdicts):
        show_verdicts(screen, name, outcome.result, outcome.seconds)
    else:
        assert outcome.result is not None
        show_capture(screen, name, outcome.result, outcome.seconds)
