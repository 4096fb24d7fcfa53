"""Flags are checked, unless the user or a link asks for trust."""

import json
import re

import pytest
from playwright.sync_api import expect
from tab import link_of

from gridproof import Position
from gridproof.render.pictures.looks import LOOKS

pytestmark = pytest.mark.slow
GUESSED = link_of(Position(["F1H"], 1))


def trusts(tab, trusted):
    tab.says("taken on trust" if trusted else "Flags: ")
    expect(tab["check"]).to_be_checked(checked=not trusted)
    expect(tab["caution"].filter(has_text="on trust")).to_have_count(int(trusted))
    expect(tab.page).to_have_url(re.compile(f"&flags={'trust' if trusted else 'check'}$"))


def test_a_right_flag_is_confirmed_a_wrong_one_is_shown_and_a_guess_proves_nothing(visit):
    tab = visit(link_of(Position(["1F1FF1H"])))
    looks = [LOOKS[name].fill for name in ("right", "wrong", "doubt", "undecided")]
    assert tab.colours([(0, 1), (0, 3), (0, 4), (0, 6)]) == looks


def test_the_choice_outlives_edits_reloads_links_and_new_boards(visit):
    tab = visit(GUESSED)
    for trusted in (True, False):
        tab["check"].set_checked(not trusted)
        trusts(tab.keys("Home", "h", "Home", "f"), trusted)
        tab.page.reload()
        trusts(tab, trusted)
        trusts(visit(tab.page.url), trusted)
        tab.choose("new", "The 5x5 example")
        trusts(tab.keys("End", "f"), trusted)
        tab.send("paste", "3x1x1\nF1H")
        tab.says("From pasted text", "source-name")
        trusts(tab, trusted)


def test_a_link_has_its_own_choice_which_goes_with_its_board(visit):
    tab = visit(f"{GUESSED}&flags=trust".replace("=", "%3D"))
    trusts(tab, True)
    tab.send("paste", "1F\n??\n")
    trusts(tab, False)
    tab.send("paste", f"{GUESSED}&flags=trust")
    trusts(tab, True)
    for end in ("&flags=check", ""):
        tab["check"].check()
        tab["check"].uncheck()
        trusts(tab, True)
        tab.page.evaluate("(hash) => { location.hash = hash; }", GUESSED.partition("#")[2] + end)
        trusts(tab, False)


@pytest.mark.parametrize("check", [True, False])
def test_what_an_earlier_release_kept_for_a_reload_opens_with_its_flags_checked(visit, check):
    state = {"width": 4, "height": 1, "cells": "F1H1", "mines": 1, "check": check, "doubtful": [[0, 3]]}
    tab = visit("#play")
    kept = json.dumps({"version": 1, "state": state, "fragment": ""})
    tab.page.evaluate("(text) => sessionStorage.setItem('position', text)", kept)
    tab.page.reload()
    tab.button("Analyse", "tab")
    trusts(tab, False)
    assert tab.position() == Position(["F1HH"], 1)
