CORNER = "5x3x4\n12HHH\n3HHHH\nHHHHH\n"


def test_each_step_is_beside_its_cells(gridproof_command):
    out = gridproof_command("explain a.mine --cell 2,0", a_mine=CORNER).out
    assert "1|[3] ? " in out
    assert "2|<M> ? " in out
    assert "1. The 3 at (1, 0) needs 3 mines" in out
    assert "(2, 0) is a mine.\n" in out


def test_the_record_of_steps(gridproof_command):
    (record,) = gridproof_command("explain a.mine --json", a_mine=CORNER).records
    assert sorted(cell for step in record["steps"] for cell in step["safe"]) == record["safe"]
    assert record["steps"][0].keys() == {"clues", "uses_count", "minimal", "safe", "mined", "text", "pattern"}
    assert [step["uses_count"] for step in record["steps"]] == [False, False, True]


def test_an_undecided_cell(gridproof_command):
    (record,) = gridproof_command("explain a.mine --cell 0,2 --json", a_mine=CORNER).records
    known = [[1, 1], [2, 0], [2, 1]]
    assert record["witnesses"] == {"safe": sorted([*known, [1, 2]]), "mined": [[0, 2], *known]}
    assert (record["steps"], record["probability"]) == ([], 0.5)
    out = gridproof_command("explain a.mine --cell 0,2").out
    assert "0| 1 2>- - -" in out
    assert "0| 1 2>* - -" in out


def test_a_wrong_cell(gridproof_command):
    assert "a row and a column" in gridproof_command("explain a.mine --cell 3", a_mine=CORNER).err
    run = gridproof_command("explain a.mine --cell 3,0")
    assert (run.status, "outside the board" in run.err) == (1, True)


def test_analyze_gives_reasons_and_a_guess(gridproof_command):
    assert "What to open or flag now, and why" in gridproof_command("analyze a.mine", a_mine=CORNER).out
    out = gridproof_command("analyze a.mine --mines 5").out
    assert "What to flag now, and why" in out
    assert "the safest guess is (0, 3), at 14.3%" in out
    assert "steps" not in gridproof_command("analyze a.mine --json").records[0]
    assert len(gridproof_command("analyze a.mine --json --reasons").records[0]["steps"]) == 3


def test_every_command_reports_the_conflict(gridproof_command):
    for command in ("prove", "analyze", "explain"):
        conflict = gridproof_command(f"{command} a.mine --mines 2 --json", a_mine=CORNER).records[0][
            "conflict"
        ]
        assert conflict.pop("text").endswith("A total of 4 to 11 would fit.")
        assert conflict == {
            "clues": [[1, 0]],
            "uses_count": True,
            "minimal": True,
            "totals": [[4, 11]],
            "flags": [],
        }
        assert "1|[3] ?" in gridproof_command(f"{command} a.mine --mines 2").out
