"""Steps and conflicts against brute force."""

import random
import re
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings

import brute_force
import stuck
from gridproof import BoardError, Inconsistent, Position, analyze, explain, load, probabilities, prove, sample
from gridproof.core.explaining import refuting, tallies
from gridproof.support.deadlines import Deadline, Stop, Unfinished


def only(rows, clues, known=()):
    """The rows with all other clues silenced, and the known cells filled in."""
    known = dict(known)
    return [
        "".join(
            known.get((r, c), "S" if mark.isdigit() and (r, c) not in clues else mark)
            for c, mark in enumerate(row)
        )
        for r, row in enumerate(rows)
    ]


def marks_of(step):
    return dict.fromkeys(step.safe, "S") | dict.fromkeys(step.mined, "M")


def shown(rows, clues, known, mines, solve):
    """The verdicts from these clues, these known cells and this total."""
    verdicts = solve(only(rows, clues, known), mines)
    return {(r, c): mark for r, row in enumerate(verdicts) for c, mark in enumerate(row) if mark in "SM"}


def by_prover(rows, mines):
    return prove(Position(rows, mines), counter=False).rows


def assert_sound_and_minimal(rows, mines, steps, solve=brute_force.verdicts):
    known = {}
    for step in steps:
        total, facts, clues = mines if step.uses_count else None, marks_of(step), set(step.clues)
        assert facts
        assert step.minimal
        assert facts.items() <= shown(rows, clues, known, total, solve).items()
        for clue in clues:
            assert not facts.keys() & shown(rows, clues - {clue}, known, total, solve).keys()
        if step.uses_count:
            assert not facts.keys() & shown(rows, clues, known, None, solve).keys()
        assert str(min(facts)) in step.text or len(facts) > 8
        known |= facts
    return known


def all_clues(rows):
    return [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark.isdigit()]


def assert_easiest_first(rows, steps, solve):
    known, clues = {}, all_clues(rows)
    for step in steps:
        if step.uses_count:
            assert not shown(rows, clues, known, None, solve)
        elif len(step.clues) > 1:
            fewer = combinations(clues, min(len(step.clues) - 1, 2))
            near = (
                some for some in fewer if max(abs(a - b) for a, b in zip(some[0], some[-1], strict=True)) <= 2
            )
            assert not any(shown(rows, some, known, None, solve) for some in near)
        known |= marks_of(step)


def assert_only_what_is_needed(rows, mines, cell, solve):
    steps = explain(Position(rows, mines), cell).steps
    assert_sound_and_minimal(rows, mines, steps, solve)
    assert list(marks_of(steps[-1])) == [cell]
    for spare in (each for step in steps[:-1] for each in marks_of(step)):
        known, holds = {}, True
        for step in steps:
            facts = {each: mark for each, mark in marks_of(step).items() if each != spare}
            total = mines if step.uses_count else None
            if not (holds := facts.items() <= shown(rows, step.clues, known, total, solve).items()):
                break
            known |= facts
        assert not holds, spare


@settings(max_examples=250)
@given(brute_force.positions(most_hidden=9))
def test_steps_follow_need_all_they_cite_and_reach_every_verdict(case):
    rows, mines = case
    if brute_force.verdicts(rows, mines):
        steps = explain(Position(rows, mines)).steps
        reached = assert_sound_and_minimal(rows, mines, steps)
        assert reached == shown(rows, all_clues(rows), {}, mines, brute_force.verdicts)
        assert_easiest_first(rows, steps, brute_force.verdicts)
        if reached:
            assert_only_what_is_needed(rows, mines, list(reached)[-1], brute_force.verdicts)


def puzzles():
    """Boards with hard steps, each at the least, the next and the greatest total that fits."""
    for seed in range(60):
        rows, _ = brute_force.random_position(random.Random(seed), 6, 7, hidden=28, density=0.35)
        with pytest.raises(Inconsistent) as caught:
            prove(Position(rows, 99))
        totals = [total for run in caught.value.conflict.totals for total in run]
        yield from ((rows, total) for total in {totals[0], totals[:2][-1], totals[-1]})


def test_so_do_they_on_larger_boards_by_the_prover():
    kinds = set()
    for number, (rows, mines) in enumerate(puzzles()):
        steps = explain(Position(rows, mines)).steps
        kinds |= {(step.uses_count, min(len(step.clues), 3), "Suppose" in step.text) for step in steps}
        reached = assert_sound_and_minimal(rows, mines, steps, by_prover)
        assert reached == shown(rows, all_clues(rows), {}, mines, by_prover)
        if reached and number % 3 == 0:
            assert_easiest_first(rows, steps, by_prover)
            assert_only_what_is_needed(rows, mines, list(reached)[-1], by_prover)
    assert kinds >= {(False, 2, False), (False, 3, True), (True, 3, False), (True, 3, True)}


@settings(max_examples=400)
@given(brute_force.positions(most_hidden=9))
def test_conflicts_are_minimal(case):
    rows, mines = case
    if brute_force.verdicts(rows, mines):
        return
    with pytest.raises(Inconsistent) as caught:
        prove(Position(rows, mines))
    conflict = caught.value.conflict
    total, clues = mines if conflict.uses_count else None, set(conflict.clues)
    assert conflict.minimal
    assert conflict.uses_count == bool(brute_force.verdicts(rows))
    assert not brute_force.verdicts(only(rows, clues), total)
    assert all(brute_force.verdicts(only(rows, clues - {clue}), total) for clue in clues)
    if conflict.uses_count:
        given_mines = sum(mark in "FM" for mark in "".join(rows))
        fitting = {len(layout) + given_mines for layout in brute_force.layouts(rows)[1]}
        assert {total for run in conflict.totals for total in run} == fitting
    assert all(rows[r][c] == "F" for r, c in conflict.flags)


@pytest.mark.parametrize("job", [prove, probabilities, analyze, explain, sample])
def test_every_job_names_the_conflict_and_the_flag_to_blame(job):
    with pytest.raises(Inconsistent) as caught:
        job(Position(["F1H1", "SSSS", "F1SS"], 2), flags="trust")
    conflict = caught.value.conflict
    assert (conflict.clues, conflict.uses_count, conflict.flags) == (((0, 1), (0, 3)), False, ((0, 0),))
    assert "(0, 0) is safe, though flagged" in conflict.text


@settings(max_examples=200)
@given(brute_force.positions(most_hidden=9))
def test_an_undecided_cell_gets_a_layout_each_way_and_its_chance(case):
    rows, mines = case
    _, chances = brute_force.odds(rows, mines, 0.3) or (0, {})
    given_mines = {(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark in "FM"}
    layouts = [layout | given_mines for layout in brute_force.layouts(rows, mines)[1]]
    for cell in [cell for cell, chance in chances.items() if 0 < chance < 1][::3]:
        result = explain(Position(rows, mines), cell, density=0.3)
        assert (result.steps, result.status) == ((), "ok")
        assert result.witnesses.safe in layouts
        assert result.witnesses.mined in layouts
        assert cell in result.witnesses.mined - result.witnesses.safe
        assert result.probability == pytest.approx(float(chances[cell]))


@pytest.mark.parametrize(
    ("rows", "pattern"),
    [
        (["HHH", "11S"], "1-1"),
        (["HHHH", "S12S"], "1-2"),
        (["HHHHH", "S121S"], "1-2-1"),
        (["HHHHHH", "S1221S"], "1-2-2-1"),
        (["HS", "H1", "H2", "H1", "HS"], "1-2-1"),
        (["HHHHH", "S232S", "SSMSS"], "1-2-1"),
    ],
)
def test_patterns_are_named(rows, pattern):
    step = explain(Position(rows)).steps[0]
    assert step.pattern == pattern
    assert f"the {pattern} pattern" in step.text


def test_the_arithmetic_of_two_clues():
    assert explain(Position(["HHHH", "S12S"])).steps[0].text == (
        "The 1 at (1, 1) needs 1 mine. The 2 at (1, 2) needs 2 mines. The cells that both touch, (0, 1) and "
        "(0, 2), hold at most 1, or the first would have too many. So the second needs 2 - 1 = 1 mine "
        "elsewhere, and it has just 1 other cell. So (0, 3) is a mine. The shared cells must then hold 1 "
        "mine, all that the 1 at (1, 1) needs. So (0, 0) is safe. This is the 1-2 pattern."
    )


def test_a_step_with_the_total_shows_the_count():
    (step,) = explain(Position(["H1HHH1HM"], 3)).steps[-1:]
    assert step.uses_count
    assert "3 - 1 = 2 for the 5 unknown cells" in step.text
    assert "1 + 1 = 2. That uses up all 2 mines" in step.text


def test_a_chance_is_traced_to_its_counts():
    text = explain(Position(["H1H1HHHHH"], 2), (0, 2)).text
    assert "1 mine in 1 way (1 with a mine on (0, 2)), or 2 mines in 1 way (none" in text
    assert text.endswith("80.0% x 1/1 + 20.0% x 0/1 = 80.0%.")
    assert (
        "1.2 on average. That leaves 0.8 for the 4 cells" in explain(Position(["H1H1HHHHH"], 2), (0, 8)).text
    )


def test_cases_are_told_where_the_rules_stall_and_a_cut_is_admitted(monkeypatch):
    def texts():
        for seed in (46,):
            rows, _ = brute_force.random_position(random.Random(seed), 12, 12, hidden=90, density=0.4)
            yield from (step.text for step in explain(Position(rows)).steps)

    assert any("Case 1:" in text and "Case 2:" in text and "Every case fails" in text for text in texts())
    monkeypatch.setattr(refuting, "_MOST_SPLITS", 0)
    assert any("too many to tell" in text for text in texts())


def test_past_the_work_budget_steps_still_hold_and_say_that_they_may_not_be_minimal(monkeypatch):
    monkeypatch.setattr(tallies, "WORK", 25)
    cut = 0
    for rows, mines in list(puzzles())[:40]:
        known = {}
        for step in explain(Position(rows, mines)).steps:
            assert marks_of(step).items() <= shown(rows, step.clues, known, mines, by_prover).items()
            assert step.minimal or step.uses_count
            cut += not step.minimal
            known |= marks_of(step)
        assert known == shown(rows, all_clues(rows), {}, mines, by_prover)
    assert cut


def test_when_time_runs_out_the_steps_so_far_are_kept(monkeypatch):
    position, calls = Position(["1H1H1H1H1H"]), iter(range(5 + 3))  # one check for each clue, and each step

    def check(_):
        if next(calls, None) is None:
            raise Unfinished("out of time", Stop.TIME)

    whole = explain(position).steps
    monkeypatch.setattr(Deadline, "check", check)
    result = explain(position, time_limit=1)
    assert (result.status, result.steps) == ("partial", whole[:3])


@pytest.mark.parametrize(("cell", "words"), [((0, 0), "already open"), ((0, 1), "taken on trust")])
def test_a_given_cell(cell, words):
    assert words in explain(Position(["1FH"]), cell, flags="trust").text


@pytest.mark.parametrize("cell", [(0, 3), (-1, 0), (0,), "0,1", (0.0, 1)])
def test_a_cell_must_be_on_the_board(cell):
    with pytest.raises(BoardError, match="cell"):
        explain(Position(["1FH"]), cell)


def test_analyze_works_out_only_the_first_reasons():
    analysis = analyze(Position(["1H2H2H2H2H1H"], 5))
    steps = analysis.first_reasons.steps
    assert [(step.mined, step.safe) for step in steps] == [
        *[(((0, c),), ()) for c in (1, 3, 9)],
        ((), ((0, 11),)),
    ]
    assert "explanation" not in vars(analysis)
    assert len(analysis.steps) == 6


def test_of_a_long_way_to_a_safe_cell_only_the_end_is_told(monkeypatch):
    monkeypatch.setattr("gridproof.minesweeper.analysis._FEW", 1)
    reasons = analyze(Position(["1H1H"], 1)).first_reasons
    assert (reasons.skipped, reasons.earlier, reasons.steps[0].safe) == (1, {(0, 1): True}, ((0, 3),))


def test_a_step_that_is_cut_down_still_names_all_that_its_arithmetic_counts():
    step = explain(Position(["H2H"]), (0, 0)).steps[0]
    assert step.text.endswith("with only 2 cells left for them, (0, 0) and (0, 2). So (0, 0) is a mine.")


def test_a_pattern_says_when_any_of_its_clues_is_reduced():
    steps = explain(Position(["HHHHH", "S122S", "SSSSM"])).steps
    assert steps[0].text.endswith("1-2-1 pattern, once known mines are subtracted.")


def test_a_cell_that_the_total_decides_on_a_large_board_gets_one_step_of_counting():
    position = load(Path(__file__).parents[3] / "examples/expert.mine")
    result, alone = explain(position, (4, 23)), prove(Position(position.rows))
    (step,) = result.steps
    count, detail = step.text.split("\nIn detail: ")
    assert (step.uses_count, step.safe, "because of the total" in result.text) == (True, ((4, 23),), True)
    assert f"locate {len(alone.mined)}, which leaves {99 - len(alone.mined)}" in count
    assert "must then hold 4, but the clues on them need at least 5" in count
    assert "take 5 mines" in detail
    assert (4, 23) in prove(Position(only(position.rows, step.clues), 99)).safe


def test_a_count_in_round_terms_holds_on_every_kind_of_total(monkeypatch):
    monkeypatch.setattr("gridproof.core.jobs.explanation._FEW_CLUES", 0)
    endings = set()
    for rows, mines in stuck.for_the_total(150):
        verdicts, alone = prove(Position(rows, mines)), prove(Position(rows))
        cell = min((verdicts.safe | verdicts.mined) & alone.undecided)
        (step,) = explain(verdicts.position, cell).steps
        assert marks_of(step).items() <= shown(rows, step.clues, {}, mines, brute_force.verdicts).items()
        supposed = only(rows, step.clues, {cell: "S" if cell in verdicts.mined else "M"})
        counts = [len(each) - len(alone.mined) for each in brute_force.layouts(supposed)[1]]
        if least := re.search(r"but the clues on them need at least (\d+)", step.text):
            assert int(least[1]) == min(counts)
        elif most := re.search(r"but the clues allow at most (\d+)(?:, and only (\d+))?", step.text):
            assert int(most[1]) + int(most[2] or 0) == max(counts)
        endings.add(re.search(r"but the (clues on|clues allow|solver)", step.text)[1])
    assert endings >= {"clues on", "clues allow"}
