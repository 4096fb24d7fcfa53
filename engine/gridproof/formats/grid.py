"""Plain grids: the cuts that give a rectangle and agree with all that the text says, each with its total."""

import re
from itertools import pairwise

from gridproof.formats.cuts import Cut, cuts_of
from gridproof.formats.entry import Line, Table, check_promise, several_boards
from gridproof.formats.lines import is_rule, sorted_lines, undecorated
from gridproof.formats.prose import NAMED_NUMBER, check_stated_size, is_comment, stated_total
from gridproof.formats.symbols import FIXED, Dialect, Wanted, suggestion
from gridproof.support.errors import BoardError
from gridproof.support.rectangles import check_rectangle


def read(text: str, wanted: Wanted) -> Table:
    r"""The most usual table in the text, with the others as its rivals.

    >>> table = read("My game\nmines: 2\n\n1 ?\n? ?", Wanted())
    >>> table.rows, table.mines, table.lines
    ([['1', '?'], ['?', '?']], 2, [4, 5])
    """
    notes: list[str] = []
    texts = undecorated(text, notes).split("\n")
    lines, prose = sorted_lines(texts, wanted.symbols)
    tables: list[Table] = []
    refusal = None
    cuts = cuts_of(lines, texts, wanted.dialect or Dialect({}, wanted.regions or None))
    for cut in sorted(cuts, key=lambda cut: (_is_last_resort(cut), cut.oddity)):
        try:
            tables.append(_table(cut, texts, prose, wanted))
            tables[-1].notes[:0] = notes
        except BoardError as error:
            telling = all(each.blank_zeros for each in tables) and not cut.blank_zeros
            refusal = refusal or (error if telling else None)
    cells = "\n".join(line for _, line in lines if not line.isdigit()) if refusal else ""
    if re.search(r"(?m)^ |\S\S |\S  ", cells) and not (wanted.regions or re.search("[0,;\t]", cells)):
        option = suggestion(
            {"": "0"} | dict.fromkeys(sorted(set(cells.upper()) - {*FIXED, *" \n|9"})[:3], "H")
        )
        refusal = BoardError(f"{refusal}. If its blanks are zeros, remove any indentation and give {option}")
    if not tables:
        raise refusal or BoardError("no board found: no line is a row of cells")
    tables[0].rivals, tables[0].otherwise = tables[1:], refusal
    return tables[0]


def _is_last_resort(cut: Cut) -> bool:
    """Clues can count up like labels, but not to 4, since no corner has so many neighbours."""
    both = cut.columns and len(cut.labelled) > 1 and min(max(cut.columns), len(cut.lines)) > 2
    return 0 < max(cut.labelled, default=0) < 4 and not both


def _table(cut: Cut, texts: list[str], prose: list[Line], wanted: Wanted) -> Table:
    rows, numbers = cut.rows, [number for number, _ in cut.lines]
    _check_unbroken(cut, texts, prose, bool(wanted.dialect))
    check_rectangle(rows, numbers)
    if not rows[0]:
        raise BoardError("the board has no cells")
    if header := cut.header:
        size = [int(header[1]), int(header[2] or header[5])]
        turned = (header[4] or "\n") != "\n" and size[1] == len(rows)  # 9x16 does not say which is the width
        check_promise(f"the header above line {numbers[0]}", rows, *size[:: -1 if turned else 1])
    if (widths := cut.columns[: len(cut.labelled)]) and len(rows[0]) not in widths:
        check_promise("the line of labels", rows, None, widths[-1])
    check_stated_size(prose, rows)
    titled = any(at == numbers[0] - 1 for at, _ in prose) and not (wanted.dialect or cut.spacing.framed)
    if titled and not any(rows[0]) and not cut.blank_zeros:
        raise BoardError(
            f"line {numbers[0]} is empty and follows a title: delete it if it is a spacer, "
            f"or give {suggestion({'': 'H'})} if it is a row of hidden cells"
        )
    table = Table(rows, lines=numbers, choices=cut.choices, oddity=cut.oddity, blank_zeros=cut.blank_zeros)
    table.last_resort = _is_last_resort(cut)
    if left_out := [choice for choice in cut.choices if re.search("labels|margin|frame", choice)]:
        table.notes.append(f"read {' and '.join(left_out)}; (0, 0) is the top left cell of what remains")
    ends = ((rows[-1], rows[-2:][0]), ([row[-1] for row in rows], [row[-2:][0] for row in rows]))
    if any("0" in inner and not any(outer) for outer, inner in ends):  # No game has a 0 by a hidden cell.
        table.notes.append("read the empty last row or column as cells; delete it if it is a margin")
    if wanted.regions and cut.lone:
        check_promise(f"line {cut.lone[0]}", rows, *[int(cut.lone[1].strip(" \t,;"))] * 2)
    elif not wanted.regions:
        table.mines = stated_total(prose, table.notes, int(header[3]) if header and header[3] else None)
        table.mines = _unnamed_total(cut, texts, prose, table.notes) if table.mines is None else table.mines
    return table


def _unnamed_total(cut: Cut, texts: list[str], prose: list[Line], notes: list[str]) -> int | None:
    """A lone number or `n = 4`. But the side of a square may be its size, and a title may have a number."""
    named = [(at, match) for at, line in prose if (match := NAMED_NUMBER.fullmatch(line))]
    if not (cut.lone or (len(named) == 1 and named[0][1][1] in "nNkK")):
        return None
    line, digits = cut.lone or (named[0][0], named[0][1][2])
    digits = digits.strip(" \t,;")
    unended = cut.lone and line == len(texts) == cut.lines[-1][0] + 1 and texts[-1].isdigit()
    if unended and max(map(int, cut.spacing.split(digits))) < 9:
        raise BoardError(f"line {line} may be a row cut short; if it is the total, write 'mines: {digits}'")
    total, start = int(digits), cut.lines[-1][0] if line > cut.lines[0][0] else 0
    titled = cut.lone and any(start < at < line and not is_rule(text) for at, text in prose)
    if titled or total == len(cut.rows) == len(cut.rows[0]):
        notes.append(f"left out the {total} on line {line}; if it is the total, write 'mines: {total}'")
        return None
    notes.append(f"read line {line} as the total")
    return total


def _check_unbroken(cut: Cut, texts: list[str], prose: list[Line], named: bool) -> None:
    """Refuse what may be two boards, one above or beside the other."""
    numbers = [number for number, _ in cut.lines]
    for number, line in prose:
        if numbers[0] < number < numbers[-1] and not (is_comment(line) or is_rule(line)):
            raise several_boards(f"line {number} is among the rows but is not one")
    gaps = [(below - above, above + 1) for above, below in pairwise(numbers)]
    second = texts[numbers[0]] if gaps else "."  # Markdown has a rule there, and one row alone is no board.
    gaps = gaps[("|" in second and is_rule(second)) or (len(gaps) > 2 and not second.strip()) :]
    apart = len(numbers) == 2 and not second.strip() and numbers[1] > numbers[0] + 1
    counted = cut.header or len(cut.labelled) > bool(cut.columns)
    if gaps and (apart or max(gaps)[0] > min(gaps)[0]) and not counted:
        raise several_boards(f"the rows break off at line {max(gaps)[1]}; if they are one board, delete it")
    for mark in "" if named else "-_#":
        at, *others = [at for at, (_, line) in enumerate(cut.lines) if mark in line] or [0]
        drawn = 0 < at < len(numbers) - 1 and not others and set(cut.rows[at]) == {mark}
        if drawn and {*cut.rows[at - 1], *cut.rows[at + 1]} & set("?Hh."):
            raise several_boards(f"a line of {mark!r} divides the rows; if it is cells, name the symbols")
    if "margin" in "".join(cut.choices) and any("" in row for row in cut.rows):
        raise several_boards("an empty row or column lies within; delete it, or fill it in")
    if not cut.by_place:
        _check_aligned(cut)


def _check_aligned(cut: Cut) -> None:
    """Refuse rows that are indented by turns, or that all have a wide gap in the same place."""
    spaced = cut.spacing.separator == " "
    texts = [text for _, line in cut.lines[:9] if (text := line[:200]).strip()]
    words = [[word.span() for word in re.finditer(r"\S+", text)] for text in texts]
    shifts = [(b[0][0] - a[0][0], b[0][1] - a[0][1]) for a, b in pairwise(words)]
    if len(shifts) > (not spaced) and all(0 < abs(a) == abs(shifts[0][0]) < 4 and a == b for a, b in shifts):
        raise BoardError("the rows are indented by turns, as on a board of hexagons; only squares are read")
    spaces = [min(b[0] - a[1] for a, b in pairs) for pairs in zip(*map(pairwise, words), strict=False)]
    if spaced and spaces and max(spaces) > min(spaces) + 2:
        raise several_boards("a wide gap divides the rows")
