"""The view of `verify`."""

from gridproof.certificates.verifying import Verification
from gridproof.render.terminal.screen import Screen, duration
from gridproof.support.english import counted


def show(screen: Screen, name: str, result: Verification, seconds: float) -> None:
    if not result.verified:
        screen.say(f"{name}: REJECTED", "bold red")
        return
    shown = f"{len(result.safe):,} safe, {len(result.mined):,} mined and {len(result.undecided):,} undecided"
    if result.status == "inconsistent":
        shown = "that no layout fits"
    flags = f", taking {counted(result.trusted_flags, 'flag')} on trust" if result.trusted_flags else ""
    rest = f"; {len(result.uncertified):,} uncertified" if result.uncertified else ""
    screen.say(f"{name}: verified {shown}{flags}, in {duration(seconds)}{rest}")
