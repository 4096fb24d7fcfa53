"""Regular expressions that are compiled on first use. The readers have many, and a file needs few."""

import re
from typing import Any, AnyStr, cast


class _Deferred:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """Python calls this only for a name that is not yet set, so later uses cost nothing more."""
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`. Use the result's own methods, since the functions of `re` do not take it.

    >>> regex("[0-8]").findall("1H2")
    ['1', '2']
    """
    return cast("re.Pattern[AnyStr]", _Deferred(pattern, flags))
