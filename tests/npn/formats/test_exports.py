"""Every export is run by the program that it is meant for."""

import json
import shutil
import subprocess
import sys
from fractions import Fraction
from xml.etree import ElementTree

import cvc5
import numpy as np
import onnxruntime
import pytest
import z3
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.image import imread

import npn
from npn_proofs.strategies import networks, samples
from tests.support import network, run_npn

NAMES = ['a"; exit() #', "b\\", "|c|)", "<svg>&amp;", "{d}\n'''", "true", "größe $x$", "output"]
ODD = network(
    ("u -> v", dict(zip(NAMES, [1, -2, "1/3", 1, 1, -1, 2, 1], strict=True)), "1.5"),
    **dict.fromkeys(NAMES, "integer"),
)
ODD_ROWS = np.random.default_rng(0).integers(-3, 4, size=(40, len(NAMES))).tolist()


def by_python(net, rows, folder):
    npn.export(net, folder / "exported.py")
    program = f"from exported import predict; print([predict(row) for row in {rows}])"
    return json.loads(subprocess.check_output([sys.executable, "-SB", "-c", program], cwd=folder))


def by_onnx(net, rows, folder):
    npn.export(net, folder / "net.onnx")
    session = onnxruntime.InferenceSession(folder / "net.onnx")
    return session.run(None, {"rows": np.array(rows, np.float64)})[0].tolist()


def smtlib_questions(net, rows, folder):
    """For each row, a script that can be satisfied just if the output is 1 there."""
    npn.export(net, folder / "net.smt2")
    text = (folder / "net.smt2").read_text()
    declared = [line[15:-1].rpartition(" ") for line in text.split("\n") if "(declare" in line[:8]]

    def question(row):
        facts = [
            f"(assert (= {symbol} {str(bool(v)).lower() if sort == 'Bool' else number(v, sort)}))"
            for (symbol, _, sort), v in zip(declared, row, strict=True)
        ]
        return "\n".join([text, *facts, "(assert output)"])

    def number(value, sort):
        return (z3.IntVal if sort == "Int" else z3.RealVal)(Fraction(str(value))).sexpr()

    return list(map(question, rows))


def by_z3(net, rows, folder):
    def label(question):
        solver = z3.Solver(ctx=z3.Context())
        solver.from_string(question)
        return {"sat": 1, "unsat": 0}[str(solver.check())]

    return list(map(label, smtlib_questions(net, rows, folder)))


def by_cvc5(net, rows, folder):
    def label(question):
        solver = cvc5.Solver(cvc5.TermManager())
        parser = cvc5.InputParser(solver)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic ALL){question}", "net")
        while not (command := parser.nextCommand()).isNull():
            assert command.invoke(solver, parser.getSymbolManager()) == ""
        return {"sat": 1, "unsat": 0}[str(solver.checkSat())]

    return list(map(label, smtlib_questions(net, rows, folder)))


@pytest.mark.parametrize("consumer", [by_python, by_z3])
@given(st.data())
def test_the_exact_exports_give_the_networks_labels(tmp_path_factory, consumer, data):
    net = data.draw(networks())
    rows = data.draw(samples(net, min_rows=6, max_rows=6))
    assert consumer(net, rows, tmp_path_factory.mktemp("x")) == net.predict(rows).tolist()


@given(st.data())
def test_onnx_gives_the_networks_labels_on_whole_numbers(tmp_path_factory, data):
    net = data.draw(networks(types=["boolean", "integer"]))
    rows = data.draw(samples(net, min_rows=30))
    assert by_onnx(net, rows, tmp_path_factory.mktemp("x")) == net.predict(rows).tolist()


@pytest.mark.parametrize("consumer", [by_python, by_onnx, by_z3, by_cvc5])
def test_names_stay_text_and_close_calls_are_kept(tmp_path, consumer):
    assert consumer(ODD, ODD_ROWS, tmp_path) == ODD.predict(ODD_ROWS).tolist()
    at_most_half = network(("u", {"x": -1}, "-0.5"), x="real")
    assert consumer(at_most_half, [[0.5], [0.5 + 1e-9]], tmp_path) == [1, 0]
    assert consumer(network(("u", {"x": 10}, 3), x="real"), [[0.3], [0.3 - 1e-16]], tmp_path) == [
        1,
        0,
    ]
    assert consumer(network(("u", {}, 0), x="real"), [[7]], tmp_path) == [1]


SOLVERS_OWN = """
    ^ / /_total => abs arccot arcsin bag bag.card bv2nat bvadd bvashr bvnor bvredor bvsge bvsmod
    bvsmulo bvudiv bvultbv bvxnor concat cos div_total eqrange exp ff.add fp fp.abs int.pow2
    nullable.val piand pto re.all real.pi rel.join RNE roundTowardZero sbv_to_int sec sep sep.nil
    seq.len set.union sin sqrt str.len table.join tuple tuple.unit wand
"""


@pytest.mark.parametrize("consumer", [by_z3, by_cvc5])
def test_a_name_may_be_one_of_a_solvers_own(tmp_path, consumer):
    names = SOLVERS_OWN.split()
    net = network(("tan", dict.fromkeys(names, 1), 1), **dict.fromkeys(names, "real"))
    assert consumer(net, [[0] * len(names), [1] * len(names)], tmp_path) == [0, 1]


def test_other_names_are_kept_in_smtlib(tmp_path):
    names = ["sine", "bvp", "sepal.length", "p[0]", "net income"]
    npn.export(network(("u", {}, 1), **dict.fromkeys(names, "real")), tmp_path / "net.smt2")
    assert all(f"(declare-const |{x}| Real)" in (tmp_path / "net.smt2").read_text() for x in names)


def test_onnx_says_when_it_may_round(tmp_path):
    network(("u", {"a": 1, "b": 1}, "0.8"), a="real", b="real").save(tmp_path / "net.json")
    result = run_npn("export", tmp_path / "net.json", "-o", tmp_path / "net.onnx")
    assert "not exact" in result.stderr
    assert npn.export(network(("u", {"a": 3}, 1), a="real"), tmp_path / "net.onnx") == []


def texts_in(svg):
    return {node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")}


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_the_names_as_they_are(tmp_path):
    npn.export(ODD, tmp_path / "net.dot")
    drawn = texts_in(subprocess.check_output(["dot", "-Tsvg", tmp_path / "net.dot"]))
    assert drawn >= {"u -> v", ">= 1.5", "1/3", *filter(str.isprintable, NAMES)}


def test_a_picture_has_every_name_weight_and_threshold(tmp_path):
    ODD.save(tmp_path / "net.json")
    for suffix in ("svg", "png"):
        assert run_npn("show", tmp_path / "net.json", "-o", tmp_path / f"n.{suffix}").exit_code == 0
    assert (tmp_path / "n.svg").read_text() == ODD._repr_svg_()
    assert texts_in(ODD._repr_svg_()) >= {"u -> v ≥ 1.5", "-2", *filter(str.isprintable, NAMES)}
    assert imread(tmp_path / "n.png").std() > 0


def test_a_constant_network_can_be_drawn():
    learned = npn.learn([[0, 1], [1, 0]], lambda rows: rows[:, 0] > 5).network
    assert "u1 ≥ 1" in texts_in(learned._repr_svg_())


@pytest.mark.parametrize(("suffix", "condition"), [("svg", "u ≤ 89"), ("dot", "<= 89")])
def test_a_unit_is_drawn_as_it_is_printed(tmp_path, suffix, condition):
    low = npn.Network([npn.Input("pulse", "real")], [npn.Unit("u", {"pulse": -1}, -89)], "u")
    assert "pulse <= 89" in str(low)
    npn.export(low, path := tmp_path / "low.dot")
    drawn = low._repr_svg_() if suffix == "svg" else path.read_text()
    assert condition in drawn
    assert "-89" not in drawn
    assert '"-1"' not in drawn
    assert ">-1<" not in drawn
