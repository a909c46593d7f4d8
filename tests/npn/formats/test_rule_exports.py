"""The exports of rules, and the SQL of networks, each run by the program that it is meant for."""

import runpy
import shutil
import sqlite3
import subprocess
from dataclasses import replace
from fractions import Fraction
from random import Random

import numpy as np
import onnxruntime
import pytest
import z3
from hypothesis import given
from hypothesis import strategies as st
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument

import npn
from npn.model.conditions import Compare, Field, Flag, Not, OneOf, all_of, any_of, at_least, cut
from npn.model.origin import Origin
from npn.model.rule.rule import Rule, load_rule
from npn_proofs.strategies import networks, samples
from tests.npn.formats.databases import by_sql
from tests.npn.model.test_one_model import model_of_a_rule, model_with_scores, points_of
from tests.support import DATA, network, run_npn

FROZEN = DATA / "frozen/rule-1.json"
RATIO = Compare((("a", Fraction(1)),), "<=", Fraction("0.43"), per="b")


def truth(condition, **types):
    return Rule(tuple(map(Field, types, types.values())), ((condition, True),), False)


def by_python(rule, rows, folder):
    npn.export(rule, folder / "rule.py")
    return list(map(runpy.run_path(folder / "rule.py")["predict"], rows))


def by_z3(model, rows, folder):
    npn.export(model, folder / "rule.smt2")
    text = (folder / "rule.smt2").read_text()
    declared = [line[15:-1].rpartition(" ") for line in text.split("\n") if "(declare" in line[:8]]
    literals = {"Bool": lambda x: z3.BoolVal(bool(x)), "Int": z3.IntVal, "Real": z3.RealVal}
    number = "(ite output 1 0)" if model.is_truth else "output"

    def label(point):
        pairs = zip(declared, (point[each.name] for each in model.schema.inputs), strict=True)
        facts = [f"(assert (= {name} {literals[sort](x).sexpr()}))" for (name, _, sort), x in pairs]
        solver = z3.SimpleSolver()
        solver.from_string(f"{text}{''.join(facts)}(declare-const k Real)(assert (= k {number}))")
        assert solver.check() == z3.sat
        found = solver.model()[z3.Real("k")].as_fraction()
        return model.classes[int(found)] if model.classes else float(found)

    return list(map(label, points_of(model, rows[:8])))


def by_onnx(model, rows, folder):
    """A category that is not read may be any number."""
    npn.export(model, folder / "model.onnx")
    cells = [[0 if isinstance(x, str) else x for x in row] for row in rows]
    session = onnxruntime.InferenceSession(folder / "model.onnx")
    return session.run(["label"], {"rows": np.array(cells, float)})[0].tolist()


@pytest.mark.parametrize("drawn", [model_of_a_rule, model_with_scores])
@pytest.mark.parametrize(("consumer", "models"), [(by_python, 60), (by_z3, 15), (by_onnx, 80)])
def test_an_export_gives_what_its_model_predicts(tmp_path, consumer, models, drawn):
    for seed in range(models):
        model, rows, _ = drawn(Random(seed))
        cells = [list(row.values()) for row in rows]
        if consumer is by_onnx and model.schema_read.with_categories:
            with pytest.raises(npn.InvalidInput, match="categories"):
                consumer(model, cells, tmp_path)
            continue
        found, expected = consumer(model, cells, tmp_path), model.predict(rows).tolist()
        expected = expected[:8] if consumer is by_z3 else expected
        assert found == (expected if model.classes else pytest.approx(expected)), seed


@pytest.mark.parametrize("consumer", [by_python, by_z3, by_onnx])
def test_a_ratio_means_what_it_prints(tmp_path, consumer):
    model = npn.load_model(truth(RATIO, a="integer", b="integer"))
    rows = [[43, 100], [1, -1], [-43, -100], [-44, -100], [1, 0]]
    assert consumer(model, rows, tmp_path) == [1, 1, 1, 0, 0]


@pytest.mark.parametrize("consumer", [by_python, by_onnx])
@pytest.mark.parametrize("row", [[2, 126], [0.5, 126], [1, np.nan], [1, np.inf], [1, 125.5]])
def test_a_row_that_predict_refuses_is_an_error(tmp_path, consumer, row):
    net = network(("u", {"flag": 1, "glucose": 1}, 127), flag="boolean", glucose="integer")
    net = replace(net, origin=Origin("learned", "box"))
    assert consumer(net, [[1, 125], [1, 126]], tmp_path) == [0, 1]
    with pytest.raises(npn.InvalidInput):
        net.predict([row])
    with pytest.raises((ValueError, InvalidArgument), match="glucose" if row[0] == 1 else "flag"):
        consumer(net, [row], tmp_path)


def test_dot_refuses_scores(tmp_path):
    with pytest.raises(npn.InvalidInput, match="DOT"):
        npn.export(model_with_scores(Random(0))[0], tmp_path / "model.dot")


def test_python_takes_the_deepest_rule(tmp_path):
    condition = Flag("a")
    for level in range(29):
        condition = Not(at_least(2, cut("n", ">", Fraction(level)), Flag("a"), condition))
    rule = truth(condition, a="boolean", n="integer")
    rows = [[n % 2, n // 2] for n in range(62)]
    assert by_python(rule, rows, tmp_path) == rule.predict(rows).tolist()


@given(st.data())
def test_the_sql_of_a_network_gives_its_labels_unless_it_warns(tmp_path_factory, data):
    net, folder = data.draw(networks()), tmp_path_factory.mktemp("sql")
    rows = np.array(data.draw(samples(net, min_rows=6, max_rows=6)), float)
    if npn.export(net, folder / "net.sql"):
        rows = rows.round()
    assert by_sql(net, rows.tolist(), folder) == net.predict(rows).tolist()


def test_a_sum_may_be_longer_than_sqlite_allows_a_chain_to_be(tmp_path):
    names = [f"x{k}" for k in range(1100)]
    net = network(("u", dict.fromkeys(names, 1), 1099), **dict.fromkeys(names, "boolean"))
    assert by_sql(net, [[0] + [1] * 1099, [0, 0] + [1] * 1098], tmp_path) == [1, 0]


def test_sql_is_exact_on_ratios_of_whole_numbers_and_warns_of_others(tmp_path):
    rule = truth(RATIO, a="integer", b="integer")
    assert by_sql(rule, [[43, 100], [44, 100], [301, 700]], tmp_path) == [1, 0, 1]
    assert npn.export(rule, tmp_path / "rule.sql") == []
    (warning,) = npn.export(truth(RATIO, a="real", b="integer"), tmp_path / "rule.sql")
    assert "not exact" in warning
    assert "a / b <= 0.43" in warning
    fever = truth(cut("a", ">", Fraction("38.1")), a="real")
    assert by_sql(fever, [[38.1], [np.nextafter(38.1, 39)]], tmp_path) == [0, 1]
    assert npn.export(fever, tmp_path / "rule.sql") == []


def test_a_cell_that_the_rule_does_not_know_gets_no_class(tmp_path):
    rule, good = load_rule(FROZEN), [70, 1, 50, "own", 2, 10]
    changes = [(0, None), (1, 2), (3, "tent"), (3, None)]
    rows = [[*good[:k], cell, *good[k + 1 :]] for k, cell in changes]
    assert by_sql(rule, [good, *rows], tmp_path) == ["high", None, None, None, None]
    assert by_sql(rule, [good], tmp_path, columns=dict.fromkeys(rule.names, "TEXT")) == [None]
    with pytest.raises(sqlite3.OperationalError, match=r"no such column: t\.age"):
        by_sql(rule, [good], tmp_path, columns=dict.fromkeys(["years", *rule.names[1:]], ""))
    for row in rows:
        with pytest.raises(ValueError, match="column"):
            by_python(rule, [row], tmp_path)


def test_sql_says_what_it_cannot_spell_or_tell_apart(tmp_path):
    with pytest.raises(npn.InvalidInput, match="NUL"):
        npn.export(truth(Flag("a\0"), **{"a\0": "boolean"}), tmp_path / "rule.sql")
    (warning,) = npn.export(truth(Flag("a"), a="boolean", A="boolean"), tmp_path / "rule.sql")
    assert "letter case" in warning


def test_onnx_takes_a_rule_over_numbers_and_refuses_any_other(tmp_path):
    condition = any_of(cut("a", ">", Fraction("0.3")), all_of(Flag("c"), Not(RATIO)))
    rule, path = truth(condition, a="real", b="integer", c="boolean"), tmp_path / "rule.onnx"
    assert len(npn.export(rule, path)) == 1
    rows = np.array([[0.3, 1, 1], [0.31, 1, 0], [0.2, 0, 1], [0.2, 0, 0]])
    assert onnxruntime.InferenceSession(path).run(None, {"rows": rows})[0].tolist() == [0, 1, 1, 0]
    by_home = Rule((Field("home", "category", ("own",)),), ((OneOf("home", ()), True),), False)
    with pytest.raises(npn.InvalidInput, match="'home'"):
        npn.export(by_home, path)
    with pytest.raises(npn.InvalidInput, match="'invalid', 0"):
        npn.export(Rule(rule.fields, ((Flag("c"), "invalid"),), 0), path)
    assert run_npn("export", FROZEN, "-o", tmp_path / "other.onnx").exit_code == 2
    assert not (tmp_path / "other.onnx").exists()


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_a_rule_with_its_names_as_text(tmp_path):
    name = '"]; x -> y [\\'
    npn.export(
        truth(all_of(Flag(name), RATIO), a="real", b="real", **{name: "boolean"}),
        tmp_path / "r.dot",
    )
    lines = subprocess.check_output(["dot", "-Tplain", tmp_path / "r.dot"], text=True).split("\n")
    assert [line[:4] for line in lines[1:6]] == ["node"] * 3 + ["edge"] * 2
    assert '"a / b <= 0.43"' in lines[2]
