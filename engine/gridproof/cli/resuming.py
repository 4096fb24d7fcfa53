"""The options of a resumed run: those that are stored, for all that the user does not give."""

from typing import Any

import click

from gridproof.batch.store import cannot_resume, check_same
from gridproof.cli.options import given
from gridproof.cli.output import tell
from gridproof.support.json_text import encoded
from gridproof_encodings.plugins import file_of

_BOTH = "clue_encoding", "total_encoding"


def resumed(path: str, stored: dict[str, Any], choices: dict[str, Any]) -> dict[str, Any]:
    """The `choices` of the running command, with the stored values in place of its defaults.

    Raises `OptionError` if one that was given differs. One that is not stored must keep its default.
    """
    asked = {name: value for name, value in choices.items() if given(name)}
    if encoding := asked.pop("encoding", None):
        asked = dict.fromkeys(_BOTH, encoding) | asked
    context = click.get_current_context()
    usual = context.command.make_context(None, [], resilient_parsing=True).params
    check_same(path, {name: (usual | stored).get(name, value) for name, value in asked.items()}, asked)
    taken = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in stored.items()
        if name in choices and name not in asked
    }
    for name, value in taken.items():
        if isinstance(value, dict) or (isinstance(value, str) and file_of(value)):  # which would run its code
            raise cannot_resume(path, f"it was made with {name} {encoded(value)}, so give that again")
    if news := [
        f"{name} {encoded(value)}" for name, value in taken.items() if choices[name] not in (None, value)
    ]:
        tell(f"note: going on with the stored options: {', '.join(news)}")
    return choices | taken
