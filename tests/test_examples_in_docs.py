"""The `>>>` examples in the docstrings, the README and the manual."""

import doctest
import importlib
import pkgutil
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = [importlib.import_module(name) for name in ("gridproof", "gridproof_encodings", "gridproof_bench")]
MODULES = PACKAGES + [
    importlib.import_module(module.name)
    for package in PACKAGES
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    if not module.name.endswith("__main__")
]


def page_examples(path):
    text = path.read_text(encoding="utf-8").replace("```", "")
    return doctest.DocTestParser().get_doctest(text, {}, path.name, str(path), 0)


EXAMPLES = [found for module in MODULES for found in doctest.DocTestFinder().find(module)]
EXAMPLES += [page_examples(path) for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))]


@pytest.mark.parametrize("example", [each for each in EXAMPLES if each.examples], ids=lambda each: each.name)
def test_example(example, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example).failed == 0


@pytest.mark.parametrize(
    ("name", "words"),
    [("other_boards", "knight's moves: "), ("mines_finder", "17 safe"), ("binairo", "solution is unique")],
)
def test_script(name, words, capsys):
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"))
    assert words in capsys.readouterr().out
