"""Where Python itself would decide a part of a claim, the body is refused."""

import linecache
import textwrap
import traceback
from pathlib import Path

import pytest

import npn
from npn_spec.language.case import record
from npn_spec.language.watching import Line, own_lines, watched
from tests.spec.language.support import refused

pytestmark = pytest.mark.trusted

IS = (
    "Python itself decides `is`, whatever the symbols stand for; write == or !=, "
    "or for each pair of a list, itertools.combinations"
)
LISTS = (
    "Python itself compares two lists, by length and position; "
    "to compare them as sets, make one a set, as in (f.inputs & [i]) == [i, j]"
)
BODY = "def body(case):\n    a, b = case.bit('a'), case.bit('b')\n"


def body(lines):
    """Its first line is the third of the file."""
    return BODY + textwrap.indent(lines, "    ") + "\n"


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("a is b", IS),
        ("a is not True", IS),
        ("0.5 is not a", IS),
        ("[a] is [b]", IS),
        ("[a] != [a, b]", LISTS),
        ("(a, 1) > (a,)", LISTS),
        ("[a] not in [[a, b]]", LISTS),
        ("{1: a} == {2: a}", LISTS),
        ("[] != [a] != [a, b]", LISTS),
        ("[a] != ([a, b] if 1 < 2 else 0)", LISTS),
        ("(a is b) == 1", IS),
        ("{1: a is b}[1]", IS),
        ("{k: a is b for k in [1]}[1]", IS),
        ("bool(a is b)", IS),
    ],
)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_a_comparison_that_python_decides_is_refused_at_its_line(load, expression, message):
    with pytest.raises(npn.InvalidInput) as caught:
        record(load(body(f"return a | (\n{expression})")).body)
    frames = traceback.extract_tb(caught.value.__traceback__)
    assert str(caught.value) == message
    assert {frame.lineno for frame in frames if frame.filename == "/cells/mine.py"} == {4}


def test_a_comparison_keeps_its_left_operand_while_a_deeper_call_makes_the_same_one(load):
    lines = """def differs(left, depth):
    return left != (differs([], 0) and [a, b] if depth else [1])
return a | differs([a], 1)"""
    with refused(LISTS):
        record(load(body(lines)).body)


@pytest.mark.parametrize(
    ("lines", "key", "line"),
    [
        ("return {'k': a, 'k': b}", "'k'", 3),
        ("return {'k': a, 'k': a | ~a}", "'k'", 3),
        ("return {1: a, True: b}", "True", 3),
        ("return (\n{k // 2: v for k, v in enumerate([a, b])})", "0", 4),
        ("return (\n{**{'k': a}, 'k': b})", "'k'", 4),
        ("return {**{'k': a, 'k': b}, 'l': a}", "'k'", 3),
        ("return {**{'k': a, 'k': b}, **{'l': a}}", "'k'", 3),
        ("return {'k': a} | {'k': b}", "'k'", 3),
        ("return dict.fromkeys('k', a) | {'k': b}", "'k'", 3),
        ("return dict([('k', a)], k=b)", "'k'", 3),
        ("d = {'k': a}\nd['k'] = b\nd['k'] = a\nreturn d", "'k'", 4),
        ("d = {'k': a}\nd['k'] = None\nd['k'] = b\nreturn d", "'k'", 4),
        ("d = dict(k=a)\nd.update(k=b)\nreturn d.copy()", "'k'", 4),
        ("d = {'k': a}\nd |= {'k': b}\nreturn d", "'k'", 4),
    ],
)
def test_a_clause_that_is_overwritten_is_refused(load, lines, key, line):
    with refused(f"two clauses are named {key}; line {line} drops the first"):
        record(load(body(lines)).body)


@pytest.mark.parametrize(
    ("lines", "clauses"),
    [
        ("return a if a is not None and [a] != [] and [] != [a] else b", {"conclusion": "a"}),
        ("return a if [1] < [1, 2] and 0 < 1 < 2 and True is True else b", {"conclusion": "a"}),
        ("return a == b", {"conclusion": "ab"}),
        ("state = {'k': a}\nstate['k'] = b\nreturn {'k': state['k']}", {"k": "b"}),
        ("d = {'k': a}\nd['k'] &= b\nreturn d", {"k": "ab"}),
        ("d = {'k': None}\nd['k'] = a\nreturn d | d | dict(l=b)", {"k": "a", "l": "b"}),
        ("return dict.fromkeys('k', a) | {'l': b}", {"k": "a", "l": "b"}),
        ("def dict(k): return k\nreturn dict(b)", {"conclusion": "b"}),
        ("return {name: v for name, v in zip('kl', [a, b])}", {"k": "a", "l": "b"}),
    ],
)
def test_ordinary_python_is_left_alone(load, lines, clauses):
    statement = record(load(body(lines)).body)
    assert {k: "".join(sorted(v.free)) for k, v in statement.clauses.items()} == clauses


CHECK = "import functools\ndef check(x, y): return x is y\n"
HOLDER = "class Holder:\n    def same(self, x, y): return x is y\n"


@pytest.mark.parametrize(
    ("helpers", "call"),
    [
        (CHECK, "check(a, b)"),
        (CHECK, "(lambda: check(a, b))()"),
        (CHECK + "same = (lambda inner: lambda x, y: inner(x, y))(check)", "same(a, b)"),
        (CHECK + "def same(x, y, by=check): return by(x, y)", "same(a, b)"),
        (CHECK + "def same(x, y, *, by=check): return by(x, y)", "same(a, b)"),
        (CHECK + "same = functools.partial(check)", "same(a, b)"),
        (CHECK + "same = functools.partial(functools.reduce, check)", "same([a, b])"),
        (CHECK + "same = functools.partial(lambda by, x: by(x, x), by=check)", "same(x=a)"),
        (CHECK + "same = functools.lru_cache(0)(check)", "same(a, b)"),
        (CHECK + "table = {'same': check}", "table['same'](a, b)"),
        (CHECK + "table = [check]", "table[0](a, b)"),
        (CHECK + "import mine", "getattr(mine, 'check')(a, b)"),
        (HOLDER + "holder = Holder()", "holder.same(a, b)"),
        (HOLDER + "class Child(Holder): pass", "Child().same(a, b)"),
        (HOLDER + "    def ask(self, x): return self.same(x, x)\nask = Holder().ask", "ask(a)"),
        (CHECK + "import types\nsame = types.MethodType(check, True)", "same(a)"),
        (CHECK + "class C: same = staticmethod(check)", "C.same(a, b)"),
        ("class C:\n    @classmethod\n    def same(cls, x): return x is x", "C.same(a)"),
        ("class C(list):\n    @property\n    def same(c): return c[0] is c[0]", "C([a]).same"),
        (
            CHECK + "class C(list): same = functools.cached_property(lambda c: c[0] is c[0])",
            "C([a]).same",
        ),
        (HOLDER + "Holder.__module__ = 'a notebook'", "Holder().same(a, b)"),
    ],
    ids=lambda text: text.splitlines()[-1].strip(),
)
def test_a_helper_is_watched_however_it_is_reached(load, helpers, call):
    with refused(IS):
        record(load(f"{helpers}\n{body(f'return a | {call}')}").body)


def test_a_body_that_is_installed_among_libraries_is_watched_with_its_helpers(load):
    file = str(Path(npn.__file__).with_name("installed.py"))
    with refused(IS):
        record(load(CHECK + body("return a | check(a, b)"), file).body)
    with refused("two clauses are named 1; line 3 drops the first"):
        record(load(body("return {1: a, 1: b}"), file).body)


def test_only_the_users_functions_are_changed_and_only_for_a_while(load):
    mine = load("from textwrap import dedent\ndef body(): return dedent('') == ''\n")
    own, library = mine.body.__code__, textwrap.dedent.__code__
    with watched(mine.body):
        assert mine.body.__code__ is not own
        assert textwrap.dedent.__code__ is library
    assert mine.body.__code__ is own


def test_a_variable_that_is_not_yet_set_is_passed_over(load):
    source = """def outer(record):
    record(lambda case: case.bit('a') is case.bit('b') or later)
    later = 1
"""
    with refused(IS):
        load(source).outer(record)


@pytest.mark.parametrize(
    "source",
    ["", "%time body", "body, other = lambda case: case.bit('a'), lambda case: case.bit('b')"],
    ids=["none", "not Python", "ambiguous"],
)
def test_a_body_without_one_clear_source_runs_as_it_is(load, source):
    mine = load("body = lambda case: case.bit('b')")
    linecache.cache[mine.__file__] = (0, None, [source], mine.__file__)
    assert record(mine.body).choices[0].name == "b"


def test_functions_on_one_line_are_told_apart_by_their_arguments(load):
    mine = load("other, body = lambda x: x, lambda case: case.bit('a') is case.bit('b')")
    with refused(IS):
        record(mine.body)


def test_a_file_that_was_rewritten_and_loaded_again_runs_as_it_now_is(tmp_path):
    file = tmp_path / "mine.py"
    for name in ("a", "longer"):
        file.write_text(f"lambda case: case.bit({name!r})")
        assert record(eval(compile(file.read_text(), file, "eval"))).choices[0].name == name


def test_a_watched_copy_takes_no_future_import_from_the_watcher(load):
    mine = load("def body():\n    def inner(x: int): pass\n    return inner.__annotations__\n")
    with watched(mine.body):
        assert mine.body() == {"x": int}


def test_the_users_lines_are_those_outside_libraries_and_generated_code():
    files = [npn.__file__, pytest.__file__, textwrap.__file__, "<frozen os>", "<string>", "/my.py"]
    assert own_lines([Line(file, 1) for file in files], None) == [Line("/my.py", 1)]


def test_a_match_cannot_branch_on_a_symbol(load):
    def matching(subject, pattern):
        cases = f"    case {pattern}:\n        return a\n    case _:\n        return b"
        return load(body(f"match {subject}:\n{cases}")).body

    with refused("Python itself decides `match`; write .implies() or .pick()"):
        record(matching("a, 1", "True, _"))
    with refused(IS):
        record(matching("a is b", "None"))
    assert record(matching("True", "True")).clauses["conclusion"].name == "a"
    assert record(matching("a", "None")).clauses["conclusion"].name == "b"
