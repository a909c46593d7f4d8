"""The exports of rules, and the SQL of networks, each run by the program that it is meant for."""

import runpy
import shutil
import sqlite3
import subprocess
from contextlib import closing
from fractions import Fraction
from random import Random

import numpy as np
import onnxruntime
import pytest
import z3
from hypothesis import given
from hypothesis import strategies as st

import npn
from npn.model.conditions import Compare, Field, Flag, Not, OneOf, all_of, any_of, at_least, cut
from npn.model.rule.rule import Rule, is_truth, load_rule, outcomes_of, schema_of
from npn_proofs.strategies import networks, samples
from tests.npn.random_rules import classes, random_rows, random_rule
from tests.support import DATA, cube, network, run_npn

FROZEN = DATA / "frozen/rule-1.json"
RATIO = Compare((("a", Fraction(1)),), "<=", Fraction("0.43"), per="b")


def truth(condition, **types):
    return Rule(tuple(map(Field, types, types.values())), ((condition, True),), False)


def by_sql(model, rows, folder, names=None, column_type=""):
    npn.export(model, folder / "model.sql")
    columns = ['"' + name.replace('"', '""') + f'" {column_type}' for name in names or model.names]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE input_rows ({', '.join(columns)})")
        database.executemany(
            f"INSERT INTO input_rows VALUES ({','.join('?' * len(columns))})", rows
        )
        return [row[-1] for row in database.execute((folder / "model.sql").read_bytes().decode())]


def by_python(rule, rows, folder):
    npn.export(rule, folder / "rule.py")
    return list(map(runpy.run_path(folder / "rule.py")["predict"], rows))


def by_z3(rule, rows, folder):
    npn.export(rule, folder / "rule.smt2")
    text, encoding = (folder / "rule.smt2").read_text(), schema_of(rule)
    declared = [line[15:-1].rpartition(" ") for line in text.split("\n") if "(declare" in line[:8]]
    cells = dict(zip(rule.names, np.array(rows, object).T, strict=True))
    table = encoding.table(cells, len(rows)).select(each.name for each in encoding.inputs)
    literals = {"Bool": lambda x: z3.BoolVal(bool(x)), "Int": z3.IntVal, "Real": z3.RealVal}
    outcomes = [False, True] if is_truth(rule) else outcomes_of(rule)
    position = "(ite output 1 0)" if is_truth(rule) else "output"

    def label(point):
        pairs = zip(declared, point, strict=True)
        facts = [f"(assert (= {name} {literals[sort](x).sexpr()}))" for (name, _, sort), x in pairs]
        solver = z3.SimpleSolver()
        solver.from_string(f"{text}{''.join(facts)}(declare-const k Int)(assert (= k {position}))")
        assert solver.check() == z3.sat
        return outcomes[solver.model()[z3.Int("k")].as_long()]

    return [label(table.row_values(row)) for row in range(len(rows))]


@pytest.mark.parametrize(("consumer", "rules"), [(by_sql, 150), (by_python, 100), (by_z3, 15)])
def test_the_export_of_a_rule_gives_its_classes(tmp_path, consumer, rules):
    random = Random(0)
    for _ in range(rules):
        rule = random_rule(random)
        rows = random_rows(random, rule, 10)
        cells = [list(row.values()) for row in rows]
        assert consumer(rule, cells, tmp_path) == classes(rule, rows), str(rule)


@pytest.mark.parametrize("consumer", [by_sql, by_python])
def test_so_does_that_of_the_deepest_rule(tmp_path, consumer):
    condition = Flag("a")
    for level in range(29):
        condition = Not(at_least(2, cut("n", ">", Fraction(level)), Flag("a"), condition))
    rule = truth(condition, a="boolean", n="integer")
    rows = [[n % 2, n // 2] for n in range(62)]
    assert consumer(rule, rows, tmp_path) == rule.predict(rows).tolist()


@given(st.data())
def test_the_sql_of_a_network_gives_its_labels_unless_it_warns(tmp_path_factory, data):
    net, folder = data.draw(networks()), tmp_path_factory.mktemp("sql")
    rows = np.array(data.draw(samples(net, min_rows=6, max_rows=6)), float)
    if npn.export(net, folder / "net.sql"):
        rows = rows.round()
    assert by_sql(net, rows.tolist(), folder) == net.predict(rows).tolist()


def test_the_sql_of_a_circuit_works_out_each_shared_gate_once(tmp_path):
    names = [f"x{k}" for k in range(5)]
    units = [("p0", {"x0": 1}, 1)]
    for k in range(60):
        units.append((f"both{k}", {f"p{k}": 1, names[k % 4 + 1]: 1}, 2))
        units.append((f"p{k + 1}", {f"p{k}": 1, names[k % 4 + 1]: 1, f"both{k}": -2}, 1))
    net = network(*units, **dict.fromkeys(names, "boolean"))
    assert by_sql(net, cube(5).tolist(), tmp_path) == (cube(5).sum(axis=1) % 2).tolist()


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
    assert by_sql(rule, [good], tmp_path, column_type="TEXT") == [None]
    with pytest.raises(sqlite3.OperationalError, match=r"no such column: t\.age"):
        by_sql(rule, [good], tmp_path, names=["years", *rule.names[1:]])
    for row in rows:
        with pytest.raises(ValueError, match="the rule knows no cell"):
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
    with pytest.raises(npn.InvalidInput, match=r"'home' has categories; write \.py or \.sql"):
        npn.export(by_home, path)
    refusal = run_npn("export", FROZEN, "-o", tmp_path / "other.onnx")
    assert refusal.exit_code == 2
    assert "this rule gives classes" in refusal.stderr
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
