"""The formula of a certificate. It is trusted, so it is short and shares no code with the prover's encoders.

Each layout that fits the board and breaks a claim extends to a model. So if there is no model, the claims
hold. Variable `v` is the v-th hidden cell in reading order, and the next one is a switch:

- Off, some claim from the clues alone is broken.
- On, those claims are taken as known, the total bounds the other cells, and a claim by the total is broken.

Stored certificates are checked against these very clauses, so they must never change.
"""

from itertools import chain, combinations

from gridproof.certificates.version1.claims import Claims
from gridproof.support.rectangles import Cell
from gridproof_check import Rejected

MOST_TOTAL_CLAUSES = 1_500_000


class Premises:
    """The position of some claims, as hidden cells, given mines and clues."""

    def __init__(self, claims: Claims) -> None:
        marks = {(r, c): mark for r, row in enumerate(claims.rows) for c, mark in enumerate(row)}
        hidden = [
            cell for cell, mark in marks.items() if mark == "H" or (mark, claims.flags) == ("F", "check")
        ]
        self.variables = {cell: number for number, cell in enumerate(hidden, start=1)}
        self.given = {cell for cell, mark in marks.items() if mark in "FM" and cell not in self.variables}
        self.clues: dict[Cell, tuple[list[Cell], int]] = {}
        """For each clue, its hidden neighbours and the mines among them."""
        for (r, c), mark in marks.items():
            if mark.isdigit():
                block = [(r + down, c + across) for down in (-1, 0, 1) for across in (-1, 0, 1)]
                need = int(mark) - len(self.given.intersection(block))
                self.clues[r, c] = [cell for cell in block if cell in self.variables], need

    def variable(self, cell: Cell) -> int:
        if cell not in self.variables:
            raise Rejected(f"the claims name {cell}, which is not a hidden cell")
        return self.variables[cell]


class Cnf:
    """The formula for some claims. Raises `Rejected` if they do not fit their board."""

    def __init__(self, claims: Claims, board: Premises) -> None:
        self._board = board
        self._switch = self.variables = len(board.variables) + 1
        self.clauses: list[list[int]] = []
        for cells, need in board.clues.values():
            self._exactly([board.variables[cell] for cell in cells], need)
        self.clauses.append([self._switch, *self._broken(claims.safe, claims.mined)])
        if claims.consistent:
            self.clauses.append([-self._switch, *self._broken(claims.safe_by_total, claims.mined_by_total)])
        named = [*claims.safe, *claims.mined, *claims.safe_by_total, *claims.mined_by_total]
        if len(set(named)) < len(named):
            raise Rejected("a cell is claimed twice")
        self._most = len(self.clauses) + MOST_TOTAL_CLAUSES
        if claims.bounds:
            self._total(claims)

    def to_dimacs(self) -> str:
        lines = (" ".join(map(str, (*clause, 0))) for clause in self.clauses)
        return "\n".join([f"p cnf {self.variables} {len(self.clauses)}", *lines, ""])

    def _broken(self, safe: tuple[Cell, ...], mined: tuple[Cell, ...]) -> list[int]:
        return [*map(self._board.variable, safe), *(-self._board.variable(cell) for cell in mined)]

    def _exactly(self, variables: list[int], need: int) -> None:
        if not 0 <= need <= len(variables):
            self.clauses += [[self._switch], [-self._switch]]
            return
        self.clauses += map(list, combinations([-variable for variable in variables], need + 1))
        self.clauses += map(list, combinations(variables, len(variables) - need + 1))

    def _total(self, claims: Claims) -> None:
        if claims.mines is None:
            raise Rejected("the claims use a total, but the board has none")
        mined, known = set(claims.mined), {*claims.safe, *claims.mined}
        rest = dict.fromkeys(cell for cell in self._board.variables if cell not in known)
        left = claims.mines - len(self._board.given) - len(mined)
        try:
            for at in claims.packing:
                cells, need = self._board.clues[at]
                left -= need - len(mined.intersection(cells))
                for cell in set(cells) - known:
                    del rest[cell]
            if len(set(claims.packing)) < len(claims.packing):
                raise KeyError
            for cell in chain(*claims.groups):
                del rest[cell]
        except KeyError:
            raise Rejected(
                "the packing and the groups must name clues and unsettled cells, each once"
            ) from None
        groups = [list(map(self._board.variable, group)) for group in (*claims.groups, rest) if group]
        if "at most" in claims.bounds:
            self._at_most(groups, left)
        if "at least" in claims.bounds:
            self._at_most([[-each for each in group] for group in groups], sum(map(len, groups)) - left)

    def _at_most(self, groups: list[list[int]], bound: int) -> None:
        """With the switch on, no more than `bound` of the literals are true."""
        if bound < 0:
            self.clauses.append([-self._switch])
        elif bound < sum(map(len, groups)):
            counts = [self._sum([[literal] for literal in group], bound + 1) for group in groups]
            self.clauses.append([-self._switch, -self._sum(counts, bound + 1)[bound]])

    def _sum(self, counts: list[list[int]], cap: int) -> list[int]:
        """A totalizer, cut off at `cap`. Entry `i` of a count is forced true if it exceeds `i`."""
        if len(counts) == 1:
            return counts[0]
        half = len(counts) // 2
        one, other = self._sum(counts[:half], cap), self._sum(counts[half:], cap)
        total = list(range(self.variables + 1, self.variables + 1 + min(len(one) + len(other), cap)))
        self.variables = total[-1]
        for i in range(len(one) + 1):
            for j in range(0 if i else 1, min(len(other), cap - i) + 1):
                self.clauses.append(
                    [*(-count[k - 1] for count, k in ((one, i), (other, j)) if k), total[i + j - 1]]
                )
            if len(self.clauses) > self._most:
                raise Rejected(f"the total would take more than {MOST_TOTAL_CLAUSES:,} clauses")
        return total
