"""What the tool behind `make mutants` changes, and what it leaves alone."""

import os
import signal
from collections import Counter

import pytest

from tests.mutants.changes import mutants_of
from tests.mutants.exemptions import key_of, outdated, unexplained
from tests.mutants.forks import in_forks
from tests.mutants.noticed import identities
from tests.mutants.pieces import code_of, pieces_of


def mutants(source):
    return [each for piece in pieces_of(source) for each in mutants_of("module", piece)]


def values_of_x(source):
    values = []
    for mutant in mutants(source):
        exec(text := mutant.applied_to(source), names := {"a": 6, "b": 3})
        assert text.count("\n") == source.count("\n")
        values.append(names["X"])
    return values


@pytest.mark.parametrize(
    ("source", "values"),
    [
        ("X = (\n    a,\n    b,\n)\n", [(3,), (6,)]),
        ("X = {a: b}", [{}]),
        ("X = 'é', 7", [(7,), ("é",), ("éXX", 7), ("é", 8)]),
        ("X = a & b", [6, 3, 7]),
        ("X = f'(not {a + b})'", ["(not 9)XX", "(not 3)"]),
    ],
)
def test_a_constant_is_changed_and_the_lines_stay_in_place(source, values):
    assert values_of_x(source) == values


def test_wording_is_left_alone():
    source = '''
@option(help="Rows")
def f(x: Literal[1]):
    """Doc."""
    say(f"{x + 1} is too large", "no such file")
    raise Error("bad", x + 1)
'''
    assert [each.kind for each in mutants(source)] == ["statement dropped"] * 2


def test_only_a_change_of_code_counts_as_one():
    def code(source):
        return code_of(pieces_of(source)[-1])

    before = code("def f(x):\n    return g(x < 1, 'too few rows')")
    reworded = "A = 1\ndef f(x: int):\n    'Doc.'\n    return g(\n x < 1, f'only {x} rows')"
    assert code(reworded) == before
    assert code("def f(x):\n    return g(x < 2, 'too few rows')") != before


def test_what_is_remembered_of_a_mutant_holds_for_no_other():
    (piece,), (twin,) = pieces_of("LIMIT = 3"), pieces_of("LIMIT = 3")
    both = [*mutants_of("one", piece), *mutants_of("other", twin)]
    assert len(set(identities(both))) == len(both) > 1


def test_a_reason_excuses_one_survivor_and_must_have_one():
    both = mutants("def f(x):\n    return x < y, x < z")
    allowed = Counter([key_of(both[0])])
    assert unexplained(both[:1], allowed) == outdated(both[:1], allowed, set()) == []
    assert unexplained(both, allowed) == both
    assert outdated([], allowed, set()) == [("f", "< to <=")]
    assert outdated([], allowed, {"f"}) == []


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the tool needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_what_a_fork_sent_is_kept_though_it_dies():
    def job(number, send):
        send(number * 2)
        os.kill(os.getpid(), signal.SIGKILL)

    assert sorted(in_forks(job, range(3), 2)) == [(0, [0]), (1, [2]), (2, [4])]
