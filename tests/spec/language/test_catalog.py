"""Every claim is found, and none is lost to another of the same name."""

import sys
from dataclasses import replace

import pytest

import npn_spec
from npn_spec import catalog
from npn_spec.claims import DEFINED, cited, claim
from tests.spec.language.support import refused

pytestmark = pytest.mark.trusted

HEAD = "from npn_spec import claim\n"


def named(*ids):
    return [cited(id, place="", summary="", reason="") for id in ids]


def ids(claims):
    return [each.id for each in claims]


def defining(*arguments):
    """Each claim takes over the Python name of the one before."""
    return HEAD + "".join(f"@claim({each})\ndef body(case): pass\n" for each in arguments)


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Files in a new working folder, whose modules are forgotten afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    before = set(sys.modules)

    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        return name

    yield write
    for name in set(sys.modules) - before:
        if str(tmp_path) in (getattr(sys.modules[name], "__file__", None) or ""):
            del sys.modules[name]


@pytest.fixture
def built_in(tmp_path, monkeypatch):
    """The search for built-in claims, as if the working folder were the package."""
    monkeypatch.setattr(catalog, "__file__", str(tmp_path / "catalog.py"))
    monkeypatch.setattr(npn_spec, "__path__", [str(tmp_path)])
    catalog.built_in_claims.cache_clear()
    yield catalog.built_in_claims
    catalog.built_in_claims.cache_clear()


def test_built_in_claims_are_found_at_any_depth_and_put_in_natural_order(write, built_in):
    write("first.py", defining("'lemma-100000000'"))
    write("paper/__init__.py", defining("'lemma-a'"))
    write("paper/deep.py", defining("'lemma-99999999'"))
    write("second.py", "from npn_spec.first import body as again\n" + defining("'lemma-10'"))
    write("third.py", defining("'lemma-9'"))
    assert ids(built_in()) == [f"lemma-{k}" for k in (9, 10, 99999999, 100000000, "a")]


def test_two_built_in_claims_cannot_share_an_id(write, built_in):
    write("first.py", defining("'same'"))
    write("second.py", defining("'same'"))
    with refused("there are two claims with the id 'same'"):
        built_in()


@pytest.fixture
def one_built_in(monkeypatch):
    known = tuple(named("known"))
    monkeypatch.setattr(catalog, "built_in_claims", lambda: known)


@pytest.mark.usefixtures("one_built_in")
def test_files_give_the_claims_that_they_make_or_import_once_each(write, tmp_path):
    write("shared.py", defining("'shared'"))
    first = write("first.py", "import shared\n" + defining("'a', uses=['known', 'c']", "'b'"))
    second = write("second.py", "from shared import body as again\n" + defining("'c'"))
    third = write("third.py", "from shared import body")
    assert ids(catalog.claims_from([first, second, first])) == ["shared", "a", "b", "c"]
    assert ids(catalog.claims_from([tmp_path / third])) == ["shared"]
    assert DEFINED.get(None) is None


@pytest.mark.usefixtures("one_built_in")
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD, "mine.py: it defines no claim; mark a function with @npn_spec.claim"),
        (defining("'a'", "'a'"), "mine.py: there are two claims with the id 'a'"),
        (defining("'known'"), "mine.py: there are two claims with the id 'known'"),
        (
            defining("'a', uses=['know']"),
            "mine.py, line 2: a uses another: there is no claim 'know'; the nearest are known, a",
        ),
        (defining("'a', uses=['a']"), "mine.py, line 2: no claim can rest on itself, but a uses a"),
        (
            defining("'a', uses=['b']", "'b', uses=['known', 'c']", "'c', uses=['known', 'b']"),
            "mine.py, line 4: no claim can rest on itself, but b uses c uses b",
        ),
    ],
    ids=["none", "twice", "built in", "unknown use", "itself", "a circle"],
)
def test_a_faulty_file_is_refused(write, text, message):
    with refused(message):
        catalog.claims_from([write("mine.py", text)])


@pytest.mark.usefixtures("one_built_in")
def test_a_claim_uses_those_that_were_loaded_with_it_or_else_those_beside_it(write, load):
    first = write("first.py", defining("'a', uses=['b', 'known']", "'b', uses=['known']"))
    a, b = catalog.claims_from([first])
    cell = load(defining("'b'") + "b = body\n" + defining("'c', uses=['b', 'known']"))
    assert ids(catalog.used_by(a)) == ids(catalog.used_by(cell.body)) == ["b", "known"]
    assert catalog.used_by(a)[0] is b
    assert catalog.used_by(cell.body)[0] is cell.b
    with refused("cell.py, line 2: no claim can rest on itself, but d uses d"):
        catalog.used_by(load(defining("'d', uses=['d']"), "cell.py").body)


@pytest.mark.usefixtures("one_built_in")
def test_a_claim_without_a_body_uses_built_in_ones():
    assert ids(catalog.used_by(replace(*named("a"), uses=("known",)))) == ["known"]


def test_a_claim_that_is_used_by_many_routes_is_searched_for_circles_once(load, monkeypatch):
    ladder = [f"'c{k}', uses={[f'c{lower}' for lower in range(k)]}" for k in range(6)]
    cell = load("".join(defining(each) + f"c{k} = body\n" for k, each in enumerate(ladder)))
    visited, used_directly = [], catalog._used_directly
    monkeypatch.setattr(catalog, "built_in_claims", tuple)
    monkeypatch.setattr(
        catalog, "_used_directly", lambda c: visited.append(c.id) or used_directly(c)
    )
    catalog.used_by(cell.c5)
    assert visited == ["c5", "c0", "c1", "c2", "c3", "c4", "c5"]


def test_one_error_names_every_claim_that_cannot_be_recorded():
    bodies = {"a": "1 / 0", "b": "case.bit('b')", "c": "[][0]"}
    a, b, c = (
        claim(id)(eval(compile(f"lambda case: {text}", "mine.py", "eval")))
        for id, text in bodies.items()
    )
    catalog.record_all([b])
    with refused(
        "mine.py, line 1: a: ZeroDivisionError: division by zero\n"
        "mine.py, line 1: c: IndexError: list index out of range"
    ):
        catalog.record_all([a, b, c])


@pytest.mark.parametrize(
    ("patterns", "chosen"),
    [
        ([], ["p.a", "p.a.dual", "p.b", "pq.a"]),
        (["p.a"], ["p.a"]),
        (["p"], ["p.a", "p.a.dual", "p.b"]),
        (["pq", "p.b", "p.b"], ["p.b", "pq.a"]),
    ],
)
def test_a_pattern_takes_its_claim_or_else_all_under_it(patterns, chosen):
    assert ids(catalog.select(named("p.a", "p.a.dual", "p.b", "pq.a"), patterns)) == chosen


def test_a_claim_is_found_by_its_id():
    claims = named("a", "b")
    assert catalog.find(claims, "b") is claims[1]


def test_an_unknown_id_is_refused_with_the_three_nearest():
    with refused("there is no claim 'abcd'; the nearest are abc, ab, a"):
        catalog.select(named("a", "z", "ab", "abc"), ["a", "abcd"])
    with refused("there is no claim 'a'; there are none"):
        catalog.find([], "a")
