"""Each view of a report, read by a real consumer."""

import json
import re
import shutil
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

from tests.support import run_audit, write

TRICKY = "</pre><script>alert(1)</script><img src=x> | *b* [a](b) `c` &amp; {{ 7*7 }} ]]>"
CLAIMS = f"""from npn_spec import ONES, claim

TRICKY = {TRICKY!r}

@claim("my.false", place=TRICKY, uses=["my.true", "hgm.lemma-7"])
def false(case):
    {TRICKY!r}
    f, p, i = case.network(), case.assignment("p"), case.input("i")
    return {{TRICKY: f(p) == f(p.setting(i, 1))}}

@claim("my.true")
def true(case):
    f, p = case.network(given="monotone"), case.assignment("p")
    case.given(TRICKY, f(p) | ~f(p))
    return f(p).implies(f(ONES))
"""


@pytest.fixture(scope="module")
def views(tmp_path_factory):
    folder = tmp_path_factory.mktemp("views")
    claims = ["my", "hgm.lemma-1", "hgm.theorem-1", "--claims", write(folder / "mine.py", CLAIMS)]
    files = {kind: folder / f"report.{kind}" for kind in ("json", "junit", "markdown", "html")}
    options = [part for kind, file in files.items() for part in (f"--{kind}", file)]
    assert run_audit("check", *claims, "--leaves", 2, "--jobs", 1, *options).exit_code == 1
    return files


def test_junit_tells_failures_from_passes_and_skips(views):
    suite = ElementTree.parse(views["junit"]).find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == list("4101")
    assert TRICKY in suite.find("testcase[@name='my.false']/failure").text
    assert [child.tag for child in suite.find("testcase[@name='my.true']")] == ["system-out"]


def test_markdown_shows_the_users_text_as_text(views):
    page = MarkdownIt("commonmark").enable("table").render(views["markdown"].read_text())
    root = ElementTree.fromstring(f"<div>{page}</div>")
    assert [len(row) for row in root.iter("tr")] == [3] * 5
    assert any(TRICKY in (cell.text or "") for cell in root.iter("td"))
    assert TRICKY in root.find("pre/code").text
    assert not {"script", "img", "a", "em"} & {element.tag for element in root.iter()}


def test_a_saved_report_gives_the_same_views_and_exit_code(views, tmp_path):
    for kind in ("junit", "markdown", "html"):
        assert run_audit("report", views["json"], f"--{kind}", tmp_path / kind).exit_code == 1
        without_times = re.sub(r' time="[0-9.]+"', "", views[kind].read_text())
        assert (tmp_path / kind).read_text() == without_times


def test_a_newer_report_is_refused_by_name(views, tmp_path):
    newer = json.loads(views["json"].read_text()) | {"version": 2}
    result = run_audit("report", write(tmp_path / "r.json", json.dumps(newer)))
    assert result.exit_code == 2
    assert "npn-audit-report version 2 is unknown" in result.stderr


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_works_offline_in_both_schemes_and_on_a_phone(views):
    requests, backgrounds = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for scheme, width in (("light", 1200), ("dark", 360)):
            viewport = {"width": width, "height": 800}
            page = browser.new_page(color_scheme=scheme, viewport=viewport, offline=True)
            page.on("request", lambda request: requests.append(request.url))
            page.goto(views["html"].as_uri())
            for summary in page.locator("details:not([open]) > summary").element_handles():
                summary.click()
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.locator("script, img").count() == 0
            false = page.locator("[id='my.false']")
            assert false.inner_text().count(TRICKY) == 5  # place, summary, formula, clause, source
            assert "x0 = 0" in false.locator("figure svg").text_content()
            assert page.locator(".graph path").count() == 3
            backgrounds.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        browser.close()
    assert set(requests) == {views["html"].as_uri()}
    assert backgrounds[0] != backgrounds[1]
