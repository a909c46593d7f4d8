"""Every `console` block of the manual is run, and must print what it shows.

A line of `...` stands for any lines. A block that opens with `# FILE` is saved under that name.
"""

import doctest
import os
import re
import subprocess

import pytest

from tests.support import BIN, ROOT, write

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.slow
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


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_noticed(tmp_path):
    links = ["#for-proved", "a.md#for-proved", "a.md", "b.md", "#code", "a.md#for"]
    text = "## For `proved`\n```python\n# code\n```\n" + " ".join(f"[a]({x})" for x in links)
    assert list(broken_links(write(tmp_path / "a.md", text))) == links[3:]


def test_the_source_names_only_pages_that_exist():
    folders = ("npn", "spec", "proofs", "tests", "docs/examples")
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    named = set(re.findall(r"docs/[\w-]+\.md", text))
    assert [name for name in named if not (ROOT / name).exists()] == []
