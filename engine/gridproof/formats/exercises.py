"""Boards as programming exercises give them: with the expected answer, or as several numbered cases."""

import re

from gridproof.formats.entry import several_boards
from gridproof.formats.links import rows_of
from gridproof.formats.text import line_at
from gridproof.support.english import counted
from gridproof.support.errors import BoardError
from gridproof.support.limits import check_size
from gridproof.support.regexes import regex

_INPUT = (
    "input|entrada|entrée|eingabe|ingresso|wejście|girdi|ввод|вход|входные данные|输入|輸入|入力|입력|đầu vào"
)
_OUTPUT = (
    "output|expected|salida|saída|sortie|ausgabe|uscita|wyjście|çıktı|вывод|выход|выходные данные"  # noqa: RUF001
    "|输出|輸出|出力|출력|đầu ra"
)
_LABEL = r"(?mi)^[ \t*#>]*+(?:(?:sample|example|expected) )?(?:%s)(?: ?[0-9]{1,3})?[ *]*+(?::|$)"
_QUESTION, _ANSWER = regex(_LABEL % _INPUT), regex(_LABEL % _OUTPUT)
_LATER_BOARD = regex(r"\n.{0,200}?[a-z]{3}.{0,200}(?:\[\s*+\[|\n\s*+(?:[^a-wyz\n]{3,}+(?:\n|$)){2})")
_COUNT = regex(r"\s*+([0-9]{1,9})[ \t]*+\n")
_CASE = regex(r"\s*+([1-9][0-9]{0,8})(?:[ \t]++([1-9][0-9]{0,8}))?(?=\s)([XxOo0\s]*+)")
_PAIR = r"[(\[] ?\w{1,6}, ?\w{1,6} ?[)\]]"
_PAIRS = rf"\[ ?{_PAIR}(?:, ?{_PAIR})*+(?:, ?\.\.\.)? ?\]"
_FIELDS = rf"""\{{ ?(?:["']\w+["']: ?(?:{_PAIRS}|{_PAIR}|\[\]),? ?)++\}}"""
_EXAMPLE = regex(rf"(?m){_FIELDS}|{_PAIRS}|^ *\(\d+, ?\d+\) *$")


def without_answer(text: str) -> str:
    r"""The text up to a label such as `Output:`, if a board can stand before that.

    >>> without_answer("XO\nOutput:\nXX")
    'XO\n'
    """
    answer = _ANSWER.search(text)
    if answer is None or not re.search(r"[\[{]|^[^a-z\n]*[^a-z\s][^a-z\n]*$", text[: answer.start()], re.M):
        return text
    example = "example" in text[: answer.start()].lower() and _LATER_BOARD.search(text, answer.end())
    if another := _QUESTION.search(text, answer.end()) or example:
        raise several_boards(f"another starts on line {line_at(text, another.end() - 1)}")
    return text[: answer.start()]


def without_examples(text: str) -> str:
    """The text without the coordinates by which a prompt, after its first words, shows the form of an answer.

    >>> without_examples("Answer like [(7, 1), (8, 2)]")
    'Answer like an example'
    """
    words = re.search(r"[^\W\d_]{3} [^\W\d_]{2}", text)
    return text[: words.end()] + _EXAMPLE.sub("an example", text[words.end() :]) if words else text


def region_cases(text: str) -> list[str]:
    r"""The grids of a text that has perhaps a count of cases, and for each its size and its cells.

    >>> region_cases("2\n1 2\nX O\n2 2\nX X O O")
    ['XO', 'XX\nOO']
    """
    at = question.end() if (question := _QUESTION.search(text)) else 0
    at = count.end() if (count := _COUNT.match(text, at)) else at
    cases: list[str] = []
    while case := _CASE.match(text, at):
        check_size(height := int(case[1]), width := int(case[2] or case[1]))
        rows = ["".join(line.split()) for line in case[3].split("\n") if line.strip()]
        if list(map(len, rows)) == [height * width]:
            rows = rows_of(rows[0], width)
        if list(map(len, rows)) != [width] * height:
            if not (cases or (count and case[2])):
                return []
            raise BoardError(f"case {len(cases) + 1} must be {height:,} by {width:,} cells, each X or O")
        cases.append("\n".join(rows))
        at, side = case.end(), int(case[1]) if case[2] is None else None
    if count and cases and int(count[1]) not in (len(cases), len(cases) == 1 and side):  # or a size
        raise BoardError(f"the first number promises {counted(int(count[1]), 'case')}, not {len(cases):,}")
    if text[at:].strip() and len(cases) + bool(count and cases) > 1:
        raise BoardError(f"line {line_at(text, at)} is neither a size nor a row of X and O")
    return [] if text[at:].strip() else cases
