import pytest

from gridproof_bench.page import page_figures


@pytest.mark.slow
def test_the_page_is_measured_and_its_answers_are_checked(needs_browser):
    figures = {each.name: each for each in page_figures(seed=0, size=20, edits=1)}
    assert figures["expert edit, answered and drawn, slowest"].target == 100
    assert len(figures) == 8
    assert all(each.value > 0 for each in figures.values())
