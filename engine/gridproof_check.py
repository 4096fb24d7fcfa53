"""Check gridproof's results without trusting gridproof. This file needs only Python's standard library.

    python gridproof_check.py RESULTS DIR

RESULTS and DIR are what `gridproof prove --output RESULTS --certificate DIR` wrote. The exit status is 0 if
the status and every verdict of every record are shown, and 1 otherwise.

Cell number `v`, counted from 1 in reading order, is the variable `xv`, which is 1 for a mine. In the code,
the literal `v` says that it is a mine and `-v` that it is safe. The constraints come from the record alone.

- `S`, `M` and "inconsistent" need a derivation from those constraints, by three of VeriPB 3's rules.
- `?` needs a layout with a mine on the cell and one without. Each layout must meet every constraint.
"""

import json
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import Any, NamedTuple

Record = dict[str, Any]
Sum = tuple[list[int], int, int]
"""Some literals, and the least and the greatest number of them that are true."""
Inequality = tuple[dict[int, int], int]
"""A positive weight for each of some literals, and the degree: the least that the true ones weigh."""

HEADER = "pseudo-Boolean proof version 3.0\n"
FOOTER = "output NONE;\nconclusion NONE;\nend pseudo-Boolean proof;\n"
ENTRY = '{"format":"gridproof certificate","version":2,"name":"'

_NUMBER = "[1-9][0-9]{0,39}"
_INEQUALITY = f"((?:{_NUMBER} ~?x{_NUMBER} )*)>= (0|-?{_NUMBER})"
_PREMISE = re.compile(f"(@x{_NUMBER}) {_INEQUALITY} ;")
_RUP = re.compile(f"rup {_INEQUALITY} : ([-@x0-9 ]+);")
_PBC = re.compile(f"pbc {_INEQUALITY} : subproof")
_POL = re.compile(f"pol ([-@~x0-9 *+]+?)(?: ({_NUMBER}) d)?;")
_TERM = re.compile(rf"([-@~x0-9]+)(?: ({_NUMBER}) \*)?( \+|)(?: |$)")


class Rejected(Exception):
    """Something that was claimed is not shown."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Rejected(otherwise)


@contextmanager
def _readable() -> Iterator[None]:
    """A field that is missing or of the wrong type is a rejection too."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError, OSError) as error:
        raise Rejected(f"the record or the certificate is malformed: {ascii(error)[:200]}") from None


def same(one: object, other: object) -> bool:
    """Whether they are equal as JSON, in which `true` is not 1."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)


class Problem:
    """The cells and the constraints of a record: of its `rows`, or of its `cells` and `constraints`."""

    def __init__(self, record: Record, flags: str) -> None:
        self.rows, self.mines, self.flags = record.get("rows"), record["mines"], flags
        require(flags in ("check", "trust"), "its option for flags is unknown")
        require(self.mines is None or type(self.mines) is int, "its total is not a whole number")
        require(("rows" in record) != ("cells" in record), "it must have either rows or cells")
        self.sums: list[Sum] = []
        self.marks = self._board(record["rows"]) if "rows" in record else self._system(record)
        """For each cell: `H` if it is hidden, `F` if it is given as a mine, or else `.`."""
        self.hidden = [v for v, mark in enumerate(self.marks, 1) if mark == "H"]
        if self.mines is not None:
            left = self.mines - self.marks.count("F")
            self.sums.append((self.hidden, left, left))

    def _board(self, rows: list[str]) -> str:
        require(type(rows) is list and len(set(map(len, rows))) == 1, "its rows are not a rectangle")
        require(re.fullmatch("[0-8HFMS]+", text := "".join(rows)), "its rows have an unknown symbol")
        height, width = len(rows), len(rows[0])
        self.cells: list[Any] = [(r, c) for r in range(height) for c in range(width)]
        marks = re.sub("[0-8S]", ".", text if self.flags == "trust" else text.replace("F", "H"))
        marks = marks.replace("M", "F")
        for (r, c), symbol in zip(self.cells, text, strict=True):
            if symbol.isdigit():
                columns = range(max(c - 1, 0), min(c + 2, width))
                block = [y * width + x for y in range(max(r - 1, 0), min(r + 2, height)) for x in columns]
                need = int(symbol) - [marks[at] for at in block].count("F")
                self.sums.append(([at + 1 for at in block if marks[at] == "H"], need, need))
        return marks

    def _system(self, record: Record) -> str:
        self.cells = record["cells"]
        require(type(self.cells) is list, "its cells are not a list")
        require(len(set(map(repr, self.cells))) == len(self.cells), "it has a cell twice")
        for literals, low, high in record["constraints"]:
            require({type(each) for each in (*literals, low, high)} == {int}, "a constraint is malformed")
            variables = {abs(each) for each in literals if 0 < abs(each) <= len(self.cells)}
            require(len(variables) == len(literals), "a constraint has an unknown cell, or a cell twice")
            self.sums.append((literals, low, high))
        return "H" * len(self.cells)

    def name(self, literal: int) -> str:
        return f"cell {self.cells[abs(literal) - 1]!a}"


class Derivation:
    """Replays a proof. Every inequality that it keeps holds in every layout."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._literals = {f"x{v}": v for v in problem.hidden} | {f"~x{v}": -v for v in problem.hidden}
        self._premises: dict[str, Inequality] = {}
        self._derived: list[Inequality | None] = []
        self._supposed: tuple[int, Inequality] | None = None
        self.proved: set[int] = set()
        self.contradiction = False

    def read_formula(self, lines: list[str]) -> None:
        """The stored formula only gives labels to constraints. Each must be one of the problem's own."""
        own = set()
        for literals, low, high in self._problem.sums:
            own.add((frozenset(literals), low))
            own.add((frozenset([-each for each in literals]), len(literals) - high))
        for line in lines:
            if not (match := _PREMISE.fullmatch(line)) or match[1] in self._premises:
                raise Rejected(f"the formula has the line {line[:60]!a}")
            weights, degree = self._premises[match[1]] = self._inequality(match[2], match[3])
            if set(weights.values()) - {1} or (frozenset(weights), degree) not in own:
                where = f" on {self._problem.name(next(iter(weights)))}" if weights else ""
                raise Rejected(f"the formula has a constraint{where} that the record lacks")

    def replay(self, lines: list[str]) -> None:
        for number, line in enumerate(lines, 1):
            try:
                self._step(line)
            except Rejected as reason:
                raise Rejected(f"step {number} of the proof fails: {reason}") from None
        require(not self._supposed, "the proof ends inside a subproof")

    def _step(self, line: str) -> None:
        if match := _RUP.fullmatch(line):
            new = self._inequality(match[1], match[2])
            opposite = negation(new)
            hints = map(self._cited, match[3].split(" "))
            require(conflict([opposite, *hints, opposite]), "its hints lead to no conflict")
        elif match := _POL.fullmatch(line):
            weights, degree = self._added(match[1])
            divisor = int(match[2] or 1)
            new = {each: -(-weight // divisor) for each, weight in weights.items()}, -(-degree // divisor)
        elif (match := _PBC.fullmatch(line)) and not self._supposed:
            self._supposed = len(self._derived), self._inequality(match[1], match[2])
            new = negation(self._supposed[1])
        elif line == "qed : -1;" and self._supposed:
            require(conflict([self._cited("-1")]), "the subproof does not end in a contradiction")
            (start, new), self._supposed = self._supposed, None
            self._derived[start:] = [None] * (len(self._derived) - start)  # they rest on the supposition
        else:
            raise Rejected(f"{line[:60]!a} is no rule that is allowed here")
        self._derived.append(new)
        if not self._supposed:
            slack = sum(new[0].values()) - new[1]
            self.contradiction |= slack < 0
            self.proved.update([each for each, weight in new[0].items() if weight > slack])

    def _inequality(self, terms: str, degree: str) -> Inequality:
        words = terms.split()
        literals = [self._literals.get(word, 0) for word in words[1::2]]
        require(all(literals), "it names a cell that is not hidden")
        require(len(set(map(abs, literals))) == len(literals), "it names a cell twice")
        return dict(zip(literals, map(int, words[::2]), strict=True)), int(degree)

    def _cited(self, word: str) -> Inequality:
        """A premise by its label, or with `-n` the n-th last inequality that was derived."""
        found = self._premises.get(word)
        if word[:1] == "-" and word[1:20].isdigit() and 0 < (back := int(word[1:20])) <= len(self._derived):
            found = self._derived[-back] if word == f"-{back}" else None
        if found is None:
            raise Rejected(f"it cites {word[:20]!a}, which is not there")
        return found

    def _added(self, text: str) -> Inequality:
        """The sum that is written `a 2 * b + c 3 * +`. A literal in it says that it is at least 0."""
        signed: defaultdict[int, int] = defaultdict(int)
        at = degree = 0
        while at < len(text):
            if not (match := _TERM.match(text, at)) or bool(match[3]) != bool(at):
                raise Rejected("its sum is malformed")
            literal, factor, at = self._literals.get(match[1]), int(match[2] or 1), match.end()
            weights, least = ({literal: 1}, 0) if literal else self._cited(match[1])
            degree += factor * least
            for each, weight in weights.items():
                if each > 0:
                    signed[each] += factor * weight
                else:  # it is 1 - x
                    signed[-each] -= factor * weight
                    degree -= factor * weight
        degree -= sum(weight for weight in signed.values() if weight < 0)
        return {v if weight > 0 else -v: abs(weight) for v, weight in signed.items() if weight}, degree


def negation(inequality: Inequality) -> Inequality:
    weights, degree = inequality
    return {-each: weight for each, weight in weights.items()}, sum(weights.values()) - degree + 1


def conflict(inequalities: list[Inequality]) -> bool:
    """Whether one cannot be met, once each before it has set the literals that it cannot do without."""
    false: set[int] = set()
    for weights, degree in inequalities:
        slack = -degree
        for literal, weight in weights.items():
            if literal not in false:
                slack += weight
        if slack < 0:
            return True
        for literal, weight in weights.items():
            if weight > slack and literal not in false:
                false.add(-literal)
    return False


def witnessed(problem: Problem, layout: str, changes: list[list[int]]) -> set[int]:
    """The literals that hold in some layout. A change lists the cells that differ from the layout before."""
    require(re.fullmatch("[*.]*", layout) and len(layout) == len(problem.marks), "the layout is malformed")
    for v, (mark, symbol) in enumerate(zip(problem.marks, layout, strict=True), 1):
        if mark != "H" and (symbol == "*") != (mark == "F"):
            raise Rejected(f"the layout is wrong on {problem.name(v)}, which is not hidden")
    now = {v: v if layout[v - 1] == "*" else -v for v in problem.hidden}
    seen, within = set(now.values()), defaultdict(list)
    counts = [len(seen.intersection(literals)) for literals, _, _ in problem.sums]
    for index, (literals, _, _) in enumerate(problem.sums):
        for literal in literals:
            within[literal].append(index)
    for number, change in enumerate([[], *changes], 1):
        touched = [] if number > 1 else list(range(len(counts)))
        for v in change:
            if type(v) is not int or v not in now:
                raise Rejected(f"layout {number} changes a cell that is not hidden")
            for index in within[now[v]]:
                counts[index] -= 1
            now[v] = -now[v]
            for index in within[now[v]]:
                counts[index] += 1
            touched += within[v] + within[-v]
        for index in touched:
            literals, low, high = problem.sums[index]
            if not low <= counts[index] <= high:
                where = f" on {problem.name(literals[0])}" if literals else ""
                broken = "the total" if literals is problem.hidden else f"a constraint{where}"
                raise Rejected(f"layout {number} breaks {broken}")
        seen.update([now[v] for v in change])
    return seen


class Stored(NamedTuple):
    """One certificate, as it lies in its files."""

    entry: Record
    formula: str
    proof: str

    def fingerprint(self) -> str:
        entry = {name: value for name, value in self.entry.items() if name not in ("fingerprint", "prefix")}
        return sha256(json.dumps([entry, self.formula, self.proof]).encode()).hexdigest()[:20]


class Shown(NamedTuple):
    """What a certificate shows of a problem."""

    verdicts: str
    """For each cell, `S`, `M`, `?`, or `~` if nothing is shown; or the mark of a cell that is not hidden."""
    consistent: bool | None
    """Whether some layout fits, if that is shown."""
    fault: str | None
    """What is wrong with the certificate. The rest is then what it showed before that was met."""


def examine(problem: Problem, stored: Stored) -> Shown:
    derivation, seen, consistent, fault = Derivation(problem), set(), None, None
    try:
        if stored.entry["layout"] is not None:
            seen, consistent = witnessed(problem, stored.entry["layout"], stored.entry["changes"]), True
        derivation.read_formula(stored.formula.split("\n")[:-1])
        derivation.replay(stored.proof.split("\n")[:-1])
    except Rejected as reason:
        fault = str(reason)
    verdicts, proved = list(problem.marks), derivation.proved
    for v in problem.hidden:
        verdicts[v - 1] = "M" if v in proved else "S" if -v in proved else "~?"[v in seen and -v in seen]
    return Shown("".join(verdicts), False if derivation.contradiction else consistent, fault)


def compare(record: Record, problem: Problem, shown: Shown) -> None:
    """Require all that the record says to be shown, and each of its lists to agree with its verdicts."""
    status, verdicts, because = record["status"], record["verdicts"], f": {shown.fault}" * bool(shown.fault)
    if status == "inconsistent":
        require(shown.consistent is False, f"it is not shown that no layout fits{because}")
        said = [record.get(name) for name in ("verdicts", "safe", "mined", "unresolved", "flags")]
        require(not any(said) and record["consistent"] is False, "it is inconsistent, and yet has verdicts")
        return
    require(status in ("ok", "partial"), f"its status is {status!a}")
    require(shown.consistent is not False, "no layout fits, and it does not say so")
    if problem.rows:
        require(list(map(len, verdicts)) == list(map(len, problem.rows)), "its verdicts have another shape")
        verdicts = "".join(verdicts)
    require(type(verdicts) is str and len(verdicts) == len(problem.marks), "its verdicts have another length")
    for v, (said, found) in enumerate(zip(verdicts, shown.verdicts, strict=True), 1):
        if said != found and not (said == "~" and status == "partial" and problem.marks[v - 1] == "H"):
            truth = "is not shown" if found == "~" else f"is shown to be {found}"
            raise Rejected(f"{problem.name(v)} has the verdict {said!a}, but {truth}{because}")
    require(status == "partial" or "~" not in verdicts, "its status is ok, but it has unresolved cells")
    if status == "ok" or record["consistent"] is not None:
        require(record["consistent"] is shown.consistent is True, f"no layout is shown to fit{because}")
    cells = list(zip(problem.cells, verdicts, "".join(problem.rows or verdicts), strict=True))
    for name, mark in ("safe", "S"), ("mined", "M"), *[("unresolved", "~")] * ("unresolved" in record):
        _compare_list(name, record[name], [cell for cell, said, _ in cells if said == mark])
    for name, marks in (("proved", "M"), ("wrong", "S"), ("unproved", "?~")) if record.get("flags") else ():
        flags = [cell for cell, said, symbol in cells if symbol == "F" and said in marks]
        _compare_list(f"{name} flags", record["flags"][name], flags)
    trusted = "".join(problem.rows or "").count("F") * (problem.flags == "trust")
    require(same(record.get("trusted_flags", 0), trusted), f"it rests on {trusted} flags, and says otherwise")


def _compare_list(name: str, given: list[Any], expected: list[Any]) -> None:
    if not same(given, expected):
        odd = set(map(json.dumps, given or ())) ^ set(map(json.dumps, expected))
        raise Rejected(
            f"its list of {name} differs from its verdicts" + (f" on cell {min(odd)}" if odd else "")
        )


class Folder:
    """Certificates lie in packs. A pack is three files, and has a line or a section in each for each one."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._packs: defaultdict[str, set[str]] = defaultdict(set)
        self._indexed: set[tuple[str, int, int]] = set()

    def index(self) -> None:
        """Note which names each pack holds."""
        for file in [each for each in os.scandir(self._path) if each.name.endswith(".layouts")]:
            if (state := (file.name, file.stat().st_size, file.stat().st_mtime_ns)) not in self._indexed:
                self._indexed.add(state)
                for name in re.findall(re.escape(ENTRY) + "([0-9a-f]{20})", self._text(file.name)):
                    self._packs[name].add(file.name.removesuffix(".layouts"))

    def entries(self, name: str, search: bool = True) -> Iterator[tuple[str, str]]:
        """Each pack that has a certificate of this name, with the line. It may `search` for new packs."""
        require(re.fullmatch("[0-9a-f]{20}", name), "the name of its certificate is malformed")
        tried: set[str] = set()
        for again in range(1 + search):
            if again:
                self.index()
            for pack in sorted({name, *self._packs.get(name, ())} - tried):
                tried.add(pack)
                if os.path.isfile(os.path.join(self._path, f"{pack}.layouts")):
                    lines = re.findall(re.escape(ENTRY + name) + ".*", self._text(f"{pack}.layouts"))
                    yield from ((pack, line) for line in lines)

    @_readable()
    def load(self, pack: str, line: str) -> Stored:
        """In a pack, each certificate has a prefix of its own in place of the `x` of variables and labels."""
        entry = json.loads(line)
        require(re.fullmatch("x([0-9]+_)?", prefix := entry["prefix"]), f"{pack}.layouts is damaged")
        last = self._text(f"{pack}.layouts").rstrip("\n").rpartition("\n")[2]  # a kill may have cut it short
        require(ENTRY.startswith(last[: len(ENTRY)]), f"{pack}.layouts is damaged")
        sections = []
        for suffix, comment, header, footer in (".opb", "*", "", ""), (".pbp", "%", HEADER, FOOTER):
            text, title = self._text(pack + suffix), f"{comment} certificate "
            before, found, rest = text.partition(f"{title}{entry['name']} {prefix}\n")
            section, more, _ = rest.partition(title)
            first = (before + found).startswith(header + title)
            require(found and first and (more or section.endswith(footer)), f"{pack}{suffix} is damaged")
            sections.append((section if more else section.removesuffix(footer)).replace(prefix, "x"))
        return Stored(entry, *sections)

    def _text(self, name: str) -> str:
        require(os.path.isfile(path := os.path.join(self._path, name)), f"{name} is missing")
        with open(path, encoding="ascii", errors="replace") as file:
            return file.read()


def name_of(record: Record) -> str:
    """The name of a problem's certificate."""
    if "rows" in record:
        text = f"{' '.join(record['rows'])} {record['mines']}"
    else:
        text = json.dumps([len(record["cells"]), record["constraints"], record["mines"]])
    return sha256(text.encode()).hexdigest()[:20]


def check(record: Record, folder: Folder, claims: bool = True) -> tuple[Shown, Stored]:
    """What is shown of the record's problem. Raises `Rejected`, as it does if its `claims` are not shown.

    A folder may have several certificates of one problem. The one that shows most counts.
    """
    faults, passed = [], []
    require(not claims or "verdicts" in record, "it is not a record of gridproof prove")
    require(not claims or record.get("status") != "error", "it is the record of an error")
    with _readable():
        for pack, line in folder.entries(record.get("certificate") or name_of(record)):
            try:
                passed.append(check_against(record, folder.load(pack, line), claims))
                if claims or "~" not in passed[-1][0].verdicts or passed[-1][0].consistent is False:
                    break
            except Rejected as reason:
                faults.append(str(reason))
    require(passed, faults[0] if faults else "the folder has none for this board, in version 2")
    return min(passed, key=lambda each: (each[0].consistent is None, each[0].verdicts.count("~")))


@_readable()
def check_against(record: Record, stored: Stored, claims: bool = True) -> tuple[Shown, Stored]:
    problem, entry = Problem(record, (record["options"] if claims else stored.entry)["flags"]), stored.entry
    if problem.rows and entry["rows"] and len(old := "".join(entry["rows"])) == len(problem.marks):
        for v, (one, other) in enumerate(zip("".join(problem.rows), old, strict=True), 1):
            if one != other:
                raise Rejected(
                    f"{problem.name(v)} is {one}, but the certificate is for a board with {other!a}"
                )
    shown = examine(problem, stored)
    if claims:
        compare(record, problem, shown)
    require(not shown.fault, str(shown.fault))
    require(entry["name"] == name_of(record), "the certificate is for other constraints or another total")
    require(entry["fingerprint"] == stored.fingerprint(), "the certificate has changed since it was written")
    return shown, stored


def _unique(pairs: list[tuple[str, Any]]) -> Record:
    """Programs differ on which of two equal keys counts, so neither does."""
    require(len(record := dict(pairs)) == len(pairs), "it has a key twice")
    return record


def main(arguments: list[str]) -> int:
    if len(arguments) != 2 or not os.path.exists(arguments[0]) or not os.path.isdir(arguments[1]):
        print("usage: python gridproof_check.py RESULTS DIR, with a file and a folder", file=sys.stderr)
        return 2
    folder, records, rejected = Folder(arguments[1]), 0, 0
    with open(arguments[0], encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                records, where = records + 1, f"line {number}"
                try:
                    with _readable():
                        record = json.loads(line, object_pairs_hook=_unique)
                        where += f", id {json.dumps(record['id'])[:200]}"
                        check(record, folder)
                except Rejected as reason:
                    rejected += 1
                    print(f"{where}: REJECTED: {reason}", file=sys.stderr)
    print(f"Records shown: {records - rejected:,} of {records:,}.")
    return int(rejected > 0 or not records)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
