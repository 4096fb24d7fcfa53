"""Reading DIMACS, KNF and OPB. True means mined. A file that is not whole is refused, with its line."""

import io
import re
from collections.abc import Callable, Iterator

from gridproof.core.system import System
from gridproof.formats.formulas.sums import Sums
from gridproof.formats.text import tidy
from gridproof.support.errors import BoardError
from gridproof.support.regexes import regex

NOTATIONS = "dimacs", "knf", "opb"

_SUFFIXES = {"cnf": "dimacs", "wcnf": "dimacs", "dimacs": "dimacs", "knf": "knf", "opb": "opb", "wbo": "opb"}
_LINE = r"(?<![^\r\n\ufeff])[ \t]*+"
_PROBLEM = regex(_LINE + r"p[ \t]++(?:w?c|k)nf\b", re.IGNORECASE)
_LINEAR = regex(_LINE + r"(?:\* *#variable=|[-+*~ \d]*+x\d[-+*~ x\d]*+[<>]?=[-+ \d]++;)")
_OPENING = regex(r"\s*+(?:\*.*+\s++)*+(?:(?:min|max):|[-+]? ?\d+\s+~?x\d)")
_OTHER_COUNTS = {"ind": "the projection", "p show": "the projection", "p weight": "the weighting of literals"}
_OTHER_COUNT = regex(rf"c ({'|'.join(_OTHER_COUNTS)}) -?\d")
_DECLARED = regex(r"#(variable|constraint)=\s*(\d{1,18})")
_TERM = regex(r"\s*+(?:([-+]?+)\s*+(\d*+)\s*+\*?+\s*+(~?+)x(\d++)(?!\S*[a-zA-Z_]))")
_STATEMENT = regex(r"([^<>=]*+)(>=|<=|=)\s*+([-+]?)\s*+(\d++)\s*+")
_PRODUCT = regex(r"x\d+\s*\*?\s*~?x\d")
_USUAL = regex(r"((?:[-+]1 ~?+x\d++ )++)(>?=) ([-+]?\d++) ?;")


def notation_of(text: str, name: str) -> str | None:
    """By a header or a constraint, whatever stands above it, or else by the name of the file."""
    if _PROBLEM.search(text):
        return "knf"
    if _OPENING.match(text) or _LINEAR.search(text):
        return "opb"
    return _SUFFIXES.get(name.lower().removesuffix(".gz").rpartition(".")[2])


def read(text: str, notation: str, notes: list[str], total: int | None) -> System:
    """It adds `notes` on what was left out."""
    lines = _Lines(tidy(text))
    reader: Callable[[_Lines, list[str]], Sums] = _opb if notation == "opb" else _clauses
    try:
        return reader(lines, notes).system(total)
    except BoardError as error:
        raise BoardError(f"line {lines.number:,}: {error}") from None
    except ValueError:
        raise BoardError(
            f"line {lines.number:,}: expected whole numbers, and found {lines.last[:60]!r}"
        ) from None


class _Lines:
    """The lines that are neither blank nor the comments of other files. It knows which it has come to."""

    def __init__(self, text: str) -> None:
        self._text, self.number, self.last = text, 1, ""

    def __iter__(self) -> Iterator[str]:
        for number, line in enumerate(io.StringIO(self._text), start=1):
            if (line := line.strip()) == "%" or (line and not line.startswith(("#", "%", "//"))):
                self.number, self.last = number, line
                yield line


def _clauses(lines: _Lines, notes: list[str]) -> Sums:
    """A clause ends at its 0, on whichever line. In KNF, `k BOUND` before the literals asks for so many."""
    sums, promised, literals, bound = None, 0, list[int](), None
    for line in lines:
        if line[0] == "c":
            if other := _OTHER_COUNT.match(line):
                note = f"{_OTHER_COUNTS[other[1]]} is ignored, so each model of all the variables counts once"
                notes += [note] * (note not in notes)
            continue
        if line == "%" and sums:  # the files of SATLIB end so
            break
        words = line.lower().split()
        if sums is None:
            if words[1:2] == ["wcnf"] or words[0] == "h":
                raise BoardError("the clauses of a MaxSAT problem have weights, and gridproof takes none")
            if words[0] != "p" and words[-1] != "0":  # a title
                continue
            if len(words) != 4 or words[:2] not in (["p", "cnf"], ["p", "knf"]) or "-" in line:
                raise BoardError("expected the header 'p cnf VARIABLES CLAUSES', or 'p knf' for KNF")
            sums, promised = Sums(int(words[2])), int(words[3])
            continue
        if words[0] == "k" and not literals and bound is None:
            bound, words = int("".join(words[1:2])), words[2:]
        for number in map(int, words):
            if number:
                literals.append(number)
            else:
                sums.add(literals, 1 if bound is None else bound, None)
                literals, bound = [], None
    if sums is None:
        raise BoardError("there is no header 'p cnf VARIABLES CLAUSES'")
    return _whole(sums, promised, bool(literals) or bound is not None, "0")


def _opb(lines: _Lines, notes: list[str]) -> Sums:
    """A statement ends at its semicolon, on whichever line."""
    sums, promised, pending = Sums(None), None, list[str]()
    for line in lines:
        if line[0] == "*":
            if not sums.count and (declared := dict(_DECLARED.findall(line))).get("variable"):
                sums, promised = Sums(int(declared["variable"])), declared.get("constraint")
            continue
        if not pending and (usual := _USUAL.fullmatch(line)):  # A negative term is 1 less than its negation.
            left, relation, right = usual.groups()
            terms = left.replace("+1 x", "").replace("-1 x", "-").replace("+1 ~x", "-").replace("-1 ~x", "")
            bound = int(right) + left.count("-")
            sums.add(list(map(int, terms.split())), bound, bound if relation == "=" else None)
            continue
        *ends, rest = line.split(";")
        for end in ends:
            statement, pending = " ".join([*pending, end]).lstrip(), []
            if statement.startswith(("min:", "max:", "preserved:")):
                notes.append(
                    "the objective is ignored, so the answer is about all solutions"
                    if statement[0] == "m"
                    else "the list of preserved variables is ignored"
                )
            else:
                _linear(statement, sums)
        pending += [rest] if rest and not rest.lstrip().startswith("*") else []
    if promised is None and not (sums.count or pending):
        raise BoardError("there is no constraint, so the file seems to be cut short")
    return _whole(sums, None if promised is None else int(promised), bool(pending), "semicolon")


def _linear(statement: str, sums: Sums) -> None:
    if statement.startswith(("soft:", "[")):
        raise BoardError("soft constraints have weights, and gridproof takes none")
    if not (parts := _STATEMENT.fullmatch(statement)):
        raise BoardError(f"expected a constraint such as '+1 x1 +1 ~x2 >= 1 ;', and found {statement[:60]!r}")
    left, relation, bound = parts[1], parts[2], int(parts[3] + parts[4])
    if _PRODUCT.search(left):
        raise BoardError("this constraint multiplies variables, and gridproof takes no non-linear term")
    if stray := _TERM.sub("", left).strip():
        raise BoardError(
            f"expected terms such as '+1 x1', with variables named x1, x2 and so on; found {stray[:60]!r}"
        )
    terms = _TERM.findall(left)
    literals = [-int(variable) if negated else int(variable) for _, _, negated, variable in terms]
    weights = [int(sign + (weight or "1")) for sign, weight, _, _ in terms]
    sums.add(literals, None if relation == "<=" else bound, None if relation == ">=" else bound, weights)


def _whole(sums: Sums, promised: int | None, unfinished: bool, end: str) -> Sums:
    if unfinished:
        raise BoardError(f"the last constraint lacks its {end}, so the file seems to be cut short")
    if promised is not None and sums.count != promised:
        short = "; it seems to be cut short" * (sums.count < promised)
        raise BoardError(
            f"the header promises {promised:,} constraints, but the file has {sums.count:,}{short}"
        )
    return sums
