"""Each construct of each format of circuits has the function that the format gives it."""

import re
from itertools import product

import pytest

from npn.errors import InvalidInput
from npn.formats import circuits
from npn.formats.circuits import hierarchy, truth
from npn.formats.circuits.bench import read_bench
from npn.formats.circuits.blif import read_blif
from npn.formats.circuits.pla import read_pla
from npn.formats.circuits.truth import read_truth

pytestmark = pytest.mark.trusted


def labels(netlist, signal=None):
    """From the row of zeros on, with the first input as the lowest bit."""
    rows = [row[::-1] for row in product((0, 1), repeat=len(netlist.inputs))]
    return "".join(map(str, netlist.network(signal).predict(rows)))


def table_of(function):
    return "".join(str(int(function(a, b, c))) for c, b, a in product((0, 1), repeat=3))


def refused_with(part):
    """For a message with this part, which does not end within a word."""
    return pytest.raises(InvalidInput, match=rf"{re.escape(part)}(?!\w)")


PORTS = "input(a)\nINPUT(b, c)\nOUTPUT(y)\n"


@pytest.mark.parametrize(
    ("gate", "function"),
    [
        ("AND(a, b, c)", lambda a, b, c: a and b and c),
        ("nand(a, b)", lambda a, b, c: not (a and b)),
        ("OR(a, b, c)", lambda a, b, c: a or b or c),
        ("NOR(a, c)", lambda a, b, c: not (a or c)),
        ("XOR(a, b, c)", lambda a, b, c: a ^ b ^ c),
        ("XNOR(a, b)", lambda a, b, c: a == b),
        ("NXOR(a, a)", lambda a, b, c: 1),
        ("NOT(b)", lambda a, b, c: not b),
        ("BUF(b)", lambda a, b, c: b),
        ("MUX(a, b, c)", lambda a, b, c: b if a else c),
        ("vdd", lambda a, b, c: 1),
        ("gnd", lambda a, b, c: 0),
        ("MUX(a, gnd, vdd)", lambda a, b, c: not a),
        ("BUFF(vdd)\nvdd = NOT(a)", lambda a, b, c: not a),
        ("AND(a, \\  # goes on\n b) \\", lambda a, b, c: a and b),
    ],
)
def test_a_gate_of_bench(gate, function):
    assert labels(read_bench(f"{PORTS}y = {gate}")) == table_of(function)


@pytest.mark.parametrize("bits", ["00000000", "00010110", "11001010", "10111101", "11111111"])
def test_a_look_up_table_has_its_bits_from_the_lowest_up(bits):
    netlist = read_bench(f"{PORTS}y = LUT 0x{int(bits, 2):x} (a, b, c)")
    assert labels(netlist) == bits[::-1]
    assert len(netlist.gates["y"].cubes) == min(map(bits.count, "01"))


def test_a_look_up_table_may_have_twenty_inputs():
    assert labels(read_bench(f"{PORTS}y = LUT 0x1 ({'a, ' * 19}a)")) == "10101010"


MODEL = ".model top\n.inputs a b\n.inputs c\n.outputs y\n"
GATE = ".model and not\n.end\n.model gate\n.inputs p q\n.outputs r\n.names p q r\n10 1\n.end\n"


@pytest.mark.parametrize(
    ("body", "function"),
    [
        (".names a b c y\n1-0 1\n011 1", lambda a, b, c: (a and not c) or (b and c and not a)),
        (".names a b y\n11 0\n00 0", lambda a, b, c: a != b),
        (".names a a y\n10 1\n11 1", lambda a, b, c: a),
        (".names y", lambda a, b, c: 0),
        (".names y\n1", lambda a, b, c: 1),
        (".names t y\n0 1\n.area 3\n.barbuf b t", lambda a, b, c: not b),
        (".names $true $false $undef y\n100 1", lambda a, b, c: 1),
        (".conn a y\n.exdc\n.names y\n1\n.end", lambda a, b, c: a),
        (f".subckt gate p=a q=b r=y\n{GATE}", lambda a, b, c: a and not b),
        (
            f".subckt gate p=a q=b r=r\n.subckt gate p=c q=r r=y\n{GATE}",
            lambda a, b, c: c and not (a and not b),
        ),
    ],
)
def test_a_model_of_blif(body, function):
    assert labels(read_blif(MODEL + body)) == table_of(function)


@pytest.mark.parametrize(
    "text",
    [
        ".inputs a\n.outputs y\n.conn a y",
        ".inputs a\n.model late\n.outputs y\n.conn a y\n.model other\n.latch a b",
        ".model box\n.blackbox\n.model top\n.inputs a\n.outputs a",
        ".model n\n.inputs p\n.model top\n.inputs a\n.outputs a\n.subckt n p=a",
        ".model p=a\n.inputs a\n.outputs a\n.subckt n p=a\n.model n\n.inputs p\n.model z",
        ".inputs $true\n.outputs y\n.conn $true y",
    ],
)
def test_the_first_model_that_no_other_uses_is_read(text):
    assert labels(read_blif(text)) == "01"


def test_the_limit_on_copies_counts_those_within_copies(monkeypatch):
    text = ".model top\n.subckt m\n.subckt m\n.model m\n.subckt n\n.model n\n.inputs p\n"
    copied = 2 * len(".subckt n\n.inputs p\n")
    monkeypatch.setattr(hierarchy, "MAX_COPIED_CHARACTERS", copied)
    read_blif(text)
    monkeypatch.setattr(hierarchy, "MAX_COPIED_CHARACTERS", copied - 1)
    with refused_with("'top' expand"):
        read_blif(text)


def test_copies_that_double_at_each_level_are_refused_before_they_are_made():
    levels = (f".model m{k}\n.subckt m{k + 1}\n.subckt m{k + 1}\n" for k in range(30))
    with refused_with("5,000,000"):
        read_blif("".join(levels) + ".model m30")


def test_a_gate_is_shown_with_weights_of_one():
    units = read_blif(f"{MODEL}.names a b y\n10 1\n01 1").network(None).units
    assert {weight for unit in units for weight in unit.weights.values()} == {1, -1}


def test_each_mark_of_a_pla():
    text = ".i 3\n.o 7\n.type fd\n.p 2\n1-0 | 1402-~3\n021 1000000\n.end\nanything"
    netlist = read_pla(text)
    assert netlist.inputs == ["x0", "x1", "x2"]
    assert [labels(netlist, str(k)) for k in range(7)] == [
        table_of(lambda a, b, c: a != c),
        table_of(lambda a, b, c: a and not c),
        *["00000000"] * 5,
    ]


def test_a_pla_may_name_its_signals_and_give_an_output_the_name_of_an_input():
    netlist = read_pla(".i 1\n.o 2\n.ilb a\n.ob a y\n0 10\n1 01\n.e\nanything")
    assert (netlist.inputs, labels(netlist, "a"), labels(netlist, "y")) == (["a"], "10", "01")


@pytest.mark.parametrize(
    ("text", "digits", "bits", "is_in_doubt"),
    [
        ("10", None, "10", True),
        ("1100 1010", None, "11001010", True),
        ("0110", "binary", "0110", False),
        ("10", "hex", "00010000", False),
        ("1", None, "0001", False),
        ("0x0F", None, "00001111", False),
        ("0X01", None, "00000001", False),
        ("11", None, "11", True),
        ("C2", None, "11000010", False),
        ("10\n2f", None, "00010000", False),
    ],
)
def test_a_truth_table_ends_with_the_row_of_zeros(text, digits, bits, is_in_doubt):
    netlist = read_truth(text, digits)
    assert (labels(netlist, "0")[::-1], bool(netlist.doubt)) == (bits, is_in_doubt)
    assert netlist.inputs[0] == "x0"


def test_a_truth_table_has_no_gate_for_an_input_that_it_ignores():
    units = read_truth("11110000", "binary").network(None).units
    assert {name for unit in units for name in unit.weights} & {"x0", "x1", "x2"} == {"x2"}


def test_a_truth_table_has_a_limit(monkeypatch):
    monkeypatch.setattr(truth, "MAX_TABLE_INPUTS", 2)
    read_truth("0110")
    with refused_with("at most 2"):
        read_truth("01101001")


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_bench, "# a comment\n\ny", "line 3: expected INPUT(a)"),
        (read_bench, "y = DFFRSE(a)", "DFFRSE holds state"),
        (read_bench, "y = AND()", "'AND' of 0"),
        (read_bench, f"y = {'A' * 50}(a)", f"'{'A' * 40}' of 1"),
        (read_bench, "y = LUT 0x4 (a)", "only 2 bits"),
        (read_bench, f"y = LUT 0x1 ({'a, ' * 20}a)", "at most 20"),
        (read_bench, "\ny = gnd\ny = vdd", "line 3: 'y' is already driven on line 2"),
        (read_bench, f"{PORTS}a = gnd", "line 4: 'a' is an input"),
        (read_bench, PORTS, "outputs: nothing drives 'y'"),
        (read_bench, f"{PORTS}y = NOT(t)", "line 4: nothing drives 't'"),
        (read_bench, f"{PORTS}y = NOT(y)", "line 4: 'y' depends on itself"),
        (read_bench, "INPUT(a)", "which output? it has none"),
        (read_bench, "INPUT(a, b)\nOUTPUT(a, b)", "--signal: a, b"),
        *((read_blif, f"{word} a b", f"line 1: {word} holds") for word in (".latch", ".mlatch")),
        (read_blif, ".flop a b", ".flop holds"),
        (read_blif, ".gate and2", ".gate needs"),
        (read_blif, ".blackbox", ".blackbox hides"),
        (read_blif, ".model a b\n.model a b", "line 2: a second model is named 'a b'"),
        (read_blif, ".end\n.inputs a", "line 2: after .end"),
        (read_blif, ".names a y\n1 1\n.inputs a\n0 1", "line 4: '0 1' is not"),
        (read_blif, ".names a y\n1 1\n0 0", "line 3: the rows"),
        (read_blif, ".names a y\n1 X", "01, not 'X'"),
        (read_blif, ".names a y\nX 1", "01-, not 'X'"),
        (read_blif, ".names a y\n11 1", "not '11'"),
        (read_blif, ".subckt $and", "run synth"),
        (read_blif, ".model m\n.subckt m", "'m' contains itself"),
        (read_blif, f"{MODEL}.subckt gate p\n{GATE}", "SIGNAL, not 'p'"),
        (read_blif, f"{MODEL}.subckt gate =a\n{GATE}", "SIGNAL, not '=a'"),
        (read_blif, f"{MODEL}.subckt gate p=a p=b\n{GATE}", "twice"),
        (read_blif, f"{MODEL}.subckt gate s=a\n{GATE}", "line 5: 'gate' has no port 's'"),
        (read_blif, f"{MODEL}.conn a y\n.subckt gate r=y\n{GATE}", "line 6: 'y' is already"),
        (read_pla, ".o 1", "line .i with"),
        (read_pla, ".i 1\n.o 0", "line .o with"),
        (read_pla, ".i 100001\n.o 1", "to 100,000"),
        (read_pla, ".i 100000\n.ilb a", "needs 100000"),
        (read_pla, ".i 1 2", "line 1: .i needs"),
        (read_pla, ".i 2\n.ilb a a", ".ilb needs 2"),
        (read_pla, ".i 1\n.ilb a a", ".ilb needs 1"),
        (read_pla, ".i 1\n.o 1\n.p 2\n1 1", "promises 2"),
        (read_pla, ".type r", "'.type r' is not"),
        (read_pla, ".phase f", "'.phase f' is not"),
        (read_pla, ".i 1\n.o 1\nX 1", "line 3: expected 1"),
        (read_pla, ".i 1\n.o 1\n1 X", "not 'X'"),
        (read_truth, "", "it has none"),
        (read_truth, "0x", "line 1: expected 1"),
        (read_truth, "0110\n01", "line 2: expected 4"),
        (read_truth, "8g", "abcdef, not '8g'"),
        (lambda text: read_truth(text, "binary"), "1", "expected 2"),
        (lambda text: read_truth(text, "binary"), "0x01", "01, not '0x01'"),
    ],
)
def test_a_fault_is_named_with_its_line(read, text, message):
    with refused_with(message):
        read(text).network(None)


def test_only_a_cell_of_yosys_gets_the_advice_on_it():
    with pytest.raises(InvalidInput, match=r"no model 'other'$"):
        read_blif(".subckt other")


@pytest.mark.parametrize(("count", "ending"), [(40, "38, 39"), (41, "38, 39, ...")])
def test_an_unknown_output_is_answered_with_the_first_forty(count, ending):
    with pytest.raises(InvalidInput, match=f"^no output 'y'; .*{re.escape(ending)}$"):
        read_truth("10\n" * count).network("y")


def test_a_lone_output_does_not_stand_in_for_another():
    with refused_with("no output 'y'"):
        read_truth("10").network("y")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.BLIF", ".inputs a\n.outputs 0\n.names a 0\n0 1"),
        ("c.pla", ".i 1\n.o 1\n0 1"),
        ("c.bench", "INPUT(a)\nOUTPUT(0)\n0 = NOT(a)"),
        ("c.truth", "01"),
    ],
)
def test_a_files_name_says_its_format(here, name, text):
    (here / name).write_text(text)
    network, doubt = circuits.read_circuit(name, None, "binary")
    assert (network.predict([[0], [1]]).tolist(), doubt) == ([1, 0], None)
    assert circuits.read_outputs(name, "binary") == ({"0": network}, None)
    assert circuits.is_circuit(name)
    assert not circuits.is_circuit(f"{name}.json")


def test_a_circuit_without_outputs_is_refused(here):
    (here / "c.bench").write_text("INPUT(a)")
    with refused_with("c.bench: the circuit has no output"):
        circuits.read_outputs("c.bench", None)
