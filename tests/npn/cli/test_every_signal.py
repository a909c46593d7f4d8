"""`npn learn --every-signal` learns each output of a circuit, and asks no row twice."""

import json
from pathlib import Path

import pytest

import npn
from npn.data.table import cube_table
from npn.oracles.shared import SharedQueries
from tests.support import run_npn, write

GATES = "odd = XOR(a, b)\nall = AND(a, b, c)\n../any = OR(a, c)\n"


@pytest.fixture
def learn(monkeypatch, tmp_path):
    def run(outputs, *options):
        heading = [f"INPUT({name})\n" for name in "abc"] + [f"OUTPUT({name})\n" for name in outputs]
        write(Path("c.bench"), "".join(heading) + GATES)
        return run_npn("learn", "--oracle", "c.bench", "--exact", "--every-signal", *options)

    monkeypatch.chdir(tmp_path)
    return run


def test_an_output_that_is_no_tree_is_a_no_and_the_others_are_saved(learn):
    result = learn(["all", "odd", "../any"], "--json", "-o", "n.json")
    document = json.loads(result.stdout)
    assert (result.exit_code, document["verdict"]) == (1, "not-representable")
    costs = [(each["verdict"], each["queries"]) for each in document["signals"].values()]
    assert costs == [("learned", 8), ("not-representable", 0), ("learned", 0)]
    saved = {path.name: npn.load(path) for path in Path().glob("n.*")}
    labels = {name: each.predict([[1, 0, 0], [1, 1, 1]]).tolist() for name, each in saved.items()}
    assert labels == {"n.all.json": [0, 1], "n...%2Fany.json": [1, 1]}


def test_trees_alone_are_a_yes(learn):
    result = learn(["all", "../any"], "--json")
    assert (result.exit_code, json.loads(result.stdout)["guarantee"]) == (0, "exact")


def test_the_budget_is_for_the_whole_run_and_what_was_learned_is_kept(learn):
    result = learn(["../any", "all"], "--json", "--max-queries", "6")
    document = json.loads(result.stdout)
    assert (result.exit_code, document["verdict"], document["queries"]) == (3, "undecided", 6)
    assert [each["verdict"] for each in document["signals"].values()] == ["learned", "undecided"]


@pytest.mark.parametrize("options", ["--signal all", "--cache c.db", "-o -", "--oracle n.json"])
def test_options_that_do_not_go_with_it_are_refused(learn, options):
    assert learn(["all"], *options.split()).exit_code == 2


def test_a_row_is_free_only_if_an_earlier_query_agrees_on_what_the_output_reads():
    shared, sample = SharedQueries(), cube_table(["a", "b"])
    counts = []
    for reads in (["a"], ["a"], ["a", "b"], ["b"]):
        shared.of(lambda table: None, reads, sample)(cube_table(reads))
        counts.append(shared.queries)
    assert counts == [2, 2, 4, 4]
