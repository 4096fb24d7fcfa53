"""The manual's commands work, its links lead somewhere, and it is true to the code."""

import doctest
import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from gridproof.cli.program import gridproof as engine_command
from gridproof.web.tasks import TAKES
from gridproof_bench.cli import main as bench_command

ROOT = Path(__file__).parent.parent
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (
        ROOT / "README.md",
        ROOT / "CONTRIBUTING.md",
        ROOT / "CHANGELOG.md",
        *sorted(ROOT.glob("docs/*.md")),
    )
}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

# They run for long or for ever, or need a cluster or the reader's own file. Their options are still checked.
NOT_RUN = re.compile(r"^gridproof-bench|^gridproof serve|--scheduler|mine\.py")


def commands(page):
    """Each command, with its output if the page gives it."""
    for kind, block in re.findall(r"```(sh|console)\n(.*?)```", PAGES[page].replace("\\\n", ""), re.DOTALL):
        if kind == "sh":
            yield from ((line, None) for line in block.splitlines() if line.startswith("gridproof"))
        else:
            yield from (part.split("\n", 1) for part in re.split(r"(?m)^\$ ", block)[1:])


@pytest.mark.skipif(os.name == "nt", reason="the commands are for a POSIX shell")
@pytest.mark.parametrize("page", [page for page in PAGES if any(commands(page))], ids=lambda page: page.name)
def test_commands(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    for line, expected in commands(page):
        if NOT_RUN.search(line):
            program, name, *arguments = shlex.split(line, comments=True)
            command = (engine_command if program == "gridproof" else bench_command).commands[name]
            command.make_parser(click.Context(command)).parse_args(arguments)
            continue
        done = subprocess.run(line, shell=True, capture_output=True, text=True)
        assert done.returncode == 0, (line, done.stderr)
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        pattern = (expected or "...").replace("...\n", "...")  # so a long line can be wrapped there
        assert doctest.OutputChecker().check_output(pattern, done.stdout, flags), done.stdout
    for made in tmp_path.glob("*.svg"):
        if (shown := ROOT / "docs/images" / made.name).exists():
            assert shown.read_text() == made.read_text()


@each_page
def test_links(page):
    for target in re.findall(r'(?:\]\(|src=")((?!https?:)[^)"]+)', PAGES[page]):
        name, _, anchor = target.partition("#")
        path = (page.parent / name).resolve() if name else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", PAGES[path])
            assert anchor in {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}, (
                target
            )


def test_every_option_name_and_route_is_in_it():
    manual = "".join(PAGES.values())
    for name, command in engine_command.commands.items():
        assert f"| `{name}" in PAGES[ROOT / "docs/commands.md"]
        options = [each for parameter in command.params for each in parameter.opts if each.startswith("--")]
        assert [each for each in options if not re.search(f"{each}(?![\\w-])", manual)] == []
    packages = "gridproof", "gridproof.formats", "gridproof.regions", "gridproof_encodings"
    names = {name for package in packages for name in importlib.import_module(package).__all__}
    assert names - set(re.findall(r"`(?:gridproof\.)?(\w+)", PAGES[ROOT / "docs/api.md"])) == {"__version__"}
    assert set(re.findall(r"`/api/(\w+)`", PAGES[ROOT / "docs/web.md"])) == set(TAKES)
