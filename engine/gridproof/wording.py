"""Numbers as messages give them."""


def percent(chance: float) -> str:
    """A chance, never rounded to a certainty.

    >>> [percent(chance) for chance in (0, 1e-9, 0.0002, 0.25, 0.998, 0.99999, 1)]
    ['0%', '1e-07%', '0.02%', '25.0%', '99.8%', '>99.9%', '100%']
    """
    if chance in (0, 1):
        return f"{chance:.0%}"
    return f"{100 * chance:.1g}%" if chance < 0.001 else ">99.9%" if chance > 0.999 else f"{chance:.1%}"
