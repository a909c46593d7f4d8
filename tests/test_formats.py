"""What a release stored must open in every later one. The files in data/frozen never change."""

import json
import shutil
import sqlite3
from contextlib import closing
from functools import partial

import pytest

import npn
from npn.oracles.identity import Identity
from npn.oracles.store import open_store
from tests.support import DATA, cube, lookup, run_audit, run_npn

FROZEN = DATA / "frozen"
AND, XOR, NET = FROZEN / "and.csv", FROZEN / "xor.csv", FROZEN / "network-1.json"
EITHER = f"{FROZEN / 'either.py'}:either"
WRITERS = {
    "report-1": (run_audit, "check", "hgm.lemma-7", "hgm.lemma-9", "--leaves", 4, "--json", "-"),
    "claims-1": (run_audit, "list", "hgm.lemma-7", "--json"),
    "learn-result-1": (run_npn, "learn", AND, "--oracle", NET, "--ignore", "y", "--json"),
    "fit-result-1": (run_npn, "fit", AND, "--label", "y", "--model", "sparse", "--json"),
    "fit-result-1.no-fit": (run_npn, "fit", XOR, "--label", "y", "--json"),
    "decide-result-1": (run_npn, "decide", "nonzero", NET, "--json"),
    "recover-result-1": (run_npn, "recover", AND, "--oracle", NET, "--max-size", 1, "--json"),
    "compare-result-1": (run_npn, "compare", NET, AND, "--oracle", EITHER, "--json"),
}
_NAMED_BY_THE_USER = {"weights", "choices", "row", "rule"}


def keys(document, path=()):
    """The path and kind of every value."""
    yield path, type(document)
    if isinstance(document, list):
        for item in document:
            yield from keys(item, (*path, "[]"))
    elif isinstance(document, dict) and _NAMED_BY_THE_USER.isdisjoint(path):
        for key, value in document.items():
            yield from keys(value, (*path, key))


@pytest.mark.parametrize("name", WRITERS)
def test_todays_output_has_every_key_of_the_frozen_one(name):
    run, *args = WRITERS[name]
    today, frozen = json.loads(run(*args).stdout), json.loads((FROZEN / f"{name}.json").read_text())
    assert (today["format"], today["version"]) == (frozen["format"], frozen["version"])
    assert set(keys(frozen)) - set(keys(today)) == set()


def test_a_frozen_report_opens():
    result = run_audit("report", FROZEN / "report-1.json", "--html", "-")
    assert result.exit_code == 0
    assert "1 proved, 1 refuted: all as expected." in result.stdout


@pytest.mark.parametrize("kind", ["network", "numbers", "task", "sample", "size"])
def test_a_frozen_witness_still_refutes(kind):
    result = run_audit("replay", FROZEN / f"witness-1.{kind}.json")
    assert (result.exit_code, result.stdout[:7]) == (1, "Refutes")


@pytest.mark.parametrize("kind", ["value", "table"])
def test_a_frozen_witness_of_a_users_claim_still_refutes(kind):
    claims = FROZEN / "witnessed.py"
    result = run_audit("replay", FROZEN / f"witness-1.{kind}.json", "--claims", claims)
    assert (result.exit_code, result.stdout[:7]) == (1, "Refutes")


def test_a_frozen_cache_is_used(tmp_path):
    cache = shutil.copy(FROZEN / "query-cache-1.sqlite", tmp_path)
    majority = lookup(cube(5).sum(axis=1) >= 3)
    result = npn.learn(cube(5), majority, cache=cache)
    assert result.queries + result.reused == 32
    assert result.reused > result.queries


def test_a_frozen_cache_with_classes_is_used(tmp_path):
    cache = shutil.copy(FROZEN / "query-cache-2.sqlite", tmp_path)
    rows = [{"home": home, "age": age} for home in ("own", "rent", None) for age in (1, 2, 3, None)]
    with pytest.warns(UserWarning, match="numbers and text"):
        result = npn.recover(rows, lambda home, age: home or age or 0.5, cache=cache)
    assert (result.verdict, result.queries + result.reused) == ("recovered", 12)
    with closing(sqlite3.connect(cache)) as database:  # no answer was missing, so none was added
        assert (
            len(database.execute("SELECT * FROM sqlite_master WHERE type = 'table'").fetchall())
            == 2
        )


def test_a_frozen_cache_of_two_oracles_gives_each_its_answers(tmp_path):
    cache = shutil.copy(FROZEN / "query-cache-1.oracles.sqlite", tmp_path)
    for name, label in (("first", 0), ("second", 1), ("third", None)):
        with open_store(cache, ["age"], Identity(name, partial(iter, [name]))) as store:
            assert store.get("51") == label


def test_todays_manifest_has_every_key_of_the_frozen_one(tmp_path):
    run_audit("check", "hgm.lemma-4", "--leaves", 2, "--jobs", 1, "--smt-dir", tmp_path)
    today, frozen = (
        json.loads(path.read_text())
        for path in (tmp_path / "manifest.json", FROZEN / "obligations-1.json")
    )
    assert (today["format"], today["version"]) == (frozen["format"], frozen["version"])
    assert set(keys(frozen)) - set(keys(today)) == set()
