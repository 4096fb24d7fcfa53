"""What is imported, which decides how soon a small job is done."""

import subprocess
import sys

import pytest

from gridproof.formats.text import decode

NOT_FOR_A_SMALL_PROOF = {
    *("bs4", "html.parser", "numpy", "networkx", "highspy"),
    *(f"gridproof.{name}" for name in ("regions", "certificates", "learning", "web", "minesweeper.playing")),
    *(f"gridproof.cli.{name}" for name in ("games", "labelling", "learning", "serving", "converting")),
    *(f"gridproof.core.jobs.{name}" for name in ("explanation", "estimating", "exporting")),
    "gridproof.core.proving.scheduler",
    "gridproof.core.explaining.conflicts",
}


def imported_by(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    return set(done.stdout.splitlines()[-1].split())


def test_a_small_proof_imports_only_what_it_needs(tmp_path):
    (board := tmp_path / "small.txt").write_text("12HHH\n3HHHH\nHHHHH\n", encoding="utf-16")
    modules = imported_by(
        f"from gridproof.cli.program import run; assert run(['prove', {str(board)!r}]) == 0"
    )
    assert "gridproof.core.jobs.inquiry" in modules
    assert modules & NOT_FOR_A_SMALL_PROOF == set()


def test_the_package_imports_its_parts_on_use():
    assert not {"gridproof.formats", "gridproof.core"} & imported_by("import gridproof")
    assert "gridproof.formats" in imported_by("import gridproof; gridproof.formats.read_regions")


@pytest.mark.parametrize(
    ("data", "text"),
    [
        *(("\ufeff\u20ac1H".encode(f"utf-{kind}"), "\u20ac1H") for kind in ("8", "16-le", "16-be", "32-le")),
        ("1H".encode("utf-16-be"), "1H"),
        (b"\x801H", "\u20ac1H"),
        (b"\xef\xbb\xbf\x801H", "\u20ac1H"),
        (b"\x811H", "\ufffd1H"),
        (b"", ""),
    ],
)
def test_text_is_decoded_as_it_was_saved(data, text):
    assert decode(data) == text
