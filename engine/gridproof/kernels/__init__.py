"""Hot loops in Cython's pure-Python mode: compiled at install, or interpreted without a compiler.

They are compiled without bounds checks, so callers validate first. Hand them a `memoryview` or a
`bytearray`, never a NumPy array, whose small integers wrap when the kernel runs interpreted.
"""

import importlib.util
import pkgutil


def compiled() -> bool:
    """Whether every kernel runs as machine code."""
    specs = (
        importlib.util.find_spec(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)
    )
    return not any(spec is None or str(spec.origin).endswith(".py") for spec in specs)
