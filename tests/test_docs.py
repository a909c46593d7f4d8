"""Every `console` block of the manual is run, and must print what it shows.

A line of `...` stands for any lines. A block that opens with `# FILE` is saved under that name.
"""

import doctest
import os
import re
import subprocess

import pytest

from tests.support import BIN, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name
)
def test_the_commands_print_what_the_page_shows(page, tmp_path):
    for folder in ("docs", "proofs"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    for block in blocks(page, r"\w+"):
        if named := re.match(r"# (\S+\.\w+)\n", block):
            (tmp_path / named[1]).write_text(block)
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            ran = subprocess.run(
                command, shell=True, cwd=tmp_path, env=env, capture_output=True, text=True
            )
            assert ran.returncode in (0, 1), ran.stderr
            assert "Traceback" not in ran.stderr
            is_same = doctest.OutputChecker().check_output(shown, ran.stdout, doctest.ELLIPSIS)
            assert is_same, f"{command} printed:\n{ran.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
