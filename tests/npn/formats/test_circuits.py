import re

import pytest

import npn
from tests.benchmarks.circuits import expected_classes, found_class, right_class
from tests.support import CIRCUITS, cube, run_npn, write

pytestmark = pytest.mark.trusted

# Each gives a AND (b OR NOT c), over the inputs a, b, c.
FILES = {
    "blif": ".model m\n.inputs a b \\\n c\n.outputs y\n.names a t y # out of order\n11 1\n"
    ".names b c t\n01 0\n.end\n",
    "pla": ".i 3\n.o 1\n.ilb a b c\n.p 2\n11- 1\n1-0 1\n.e\n",
    "bench": "INPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\nn = XOR(c, b, b)\nm = NOT(b)\n"
    "t = nand(m, n)\ny = AND(a, t)\n",
    "truth": "10001010\n",
}

BOX = ".model box\n.inputs p\n.outputs q\n.conn p q\n"
AND = ".model m\n.inputs a b\n.outputs y\n.names a b y\n11 1\n"
PORTS = "INPUT(a)\nINPUT(b)\nOUTPUT(y)\n"


def labels_of(path, signal=None, **options):
    net = npn.load_circuit(path, signal, **options)
    return "".join(map(str, net.predict(cube(len(net.inputs)))))


@pytest.mark.parametrize("suffix", FILES)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_format_gives_its_function(tmp_path, suffix, newline):
    (path := tmp_path / f"c.{suffix}").write_text(FILES[suffix], newline=newline)
    assert labels_of(path, truth_digits="binary") == "00001011"
    assert "Equal to the oracle" in run_npn("learn", "--exact", "--oracle", path).stdout


@pytest.mark.parametrize(
    ("suffix", "old", "new", "message"),
    [
        ("blif", ".end", ".latch y a", "line 9: .latch holds state"),
        ("blif", ".end", ".subckt other", "line 9: the file has no model 'other'"),
        ("blif", ".end", ".subckt $and A=a", "in Yosys, run synth first"),
        ("blif", ".end", ".subckt m a=a", "the model 'm' contains itself"),
        ("blif", ".end", ".subckt m a", "line 9: expected PORT=SIGNAL, not 'a'"),
        ("blif", ".end", ".subckt m a=a a=b", "line 9: the port 'a' is connected twice"),
        ("blif", ".end", f".subckt box r=a\n{BOX}", "line 9: 'box' has no port 'r'"),
        ("blif", ".end", f".subckt box q=t\n{BOX}", "line 9: 't' is already driven on line 7"),
        ("blif", ".end", f".subckt box q=a\n{BOX}", "line 9: 'a' is an input"),
        ("blif", ".end", f".subckt box\n{BOX}.blackbox", "line 14: .blackbox hides the logic"),
        ("blif", ".end", f".subckt box\n{BOX}.latch p r", "line 14: .latch holds state"),
        ("blif", ".end", ".model m", "line 9: a second model is named 'm'"),
        ("blif", ".end", ".end\n.names z", "line 10: after .end, expected .model"),
        ("blif", ".end", ".gate and2 A=a", "line 9: .gate needs a library"),
        ("blif", ".end", ".start_kiss", "line 9: '.start_kiss' is not supported"),
        ("blif", "b c t", "b y t", "depends on itself"),
        ("blif", "b c t", "b d t", "line 7: nothing drives 'd'"),
        ("blif", "11 1", "111 1", "line 6: expected 2 of"),
        ("blif", ".outputs y", ".outputs y t", "choose one with --signal: y, t"),
        ("pla", "1-0 1\n", "", ".p promises 2 cubes, but there are 1"),
        ("pla", ".p 2", ".mv 4 2", "line 4: '.mv 4 2' is not supported"),
        ("bench", "NOT", "DFF", "line 6: DFF holds state"),
        ("bench", "NOT", "MUX", "line 6: there is no gate 'MUX' of 1 inputs"),
        ("bench", "NOT", "LUT 0x4", "line 6: the table of a LUT of 1 inputs has only 2 bits"),
        ("bench", "NOT(", "LUT 0x1 (" + "a, " * 20, "line 6: a LUT may have at most 20 inputs"),
        ("truth", "10001010", "8A\n8G", "line 2: expected 2 of"),
        ("truth", "10001010", "0x", "line 1: expected 1 of"),
        ("truth", "10001010", "1000101", "line 1: expected 4 of"),
    ],
)
def test_what_is_unsupported_or_broken_is_refused(tmp_path, suffix, old, new, message):
    path = write(tmp_path / f"c.{suffix}", FILES[suffix].replace(old, new))
    with pytest.raises(npn.InvalidInput, match=re.escape(message)):
        npn.load_circuit(path)


@pytest.mark.parametrize(
    ("name", "text", "labels"),
    [
        ("dont-cares.blif", f"{AND}.exdc\n.inputs a b\n.outputs y\n.names a y\n0 1\n.end", "0001"),
        ("loads.blif", f"{AND}.max_input_load 3\n.default_max_input_load 3", "0001"),
        ("unused-model.blif", f"{AND}.end\n{BOX}.blackbox\n.end", "0001"),
        ("unused-latch.blif", f"{AND}.end\n{BOX}.latch p r\n.end", "0001"),
        ("black-box-first.blif", f"{BOX}.blackbox\n.end\n{AND}", "0001"),
        ("top-last.blif", f"{BOX}.model m\n.inputs q p\n.outputs y\n.subckt box p=q q=y", "0011"),
        ("no-model.blif", AND.removeprefix(".model m"), "0001"),
        ("implied-constant.blif", AND.replace("a b y", "a $true y"), "0011"),
        ("own-constant.blif", AND.replace(" b", " $true"), "0001"),
        ("constant.bench", f"{PORTS}t = vdd\nf = gnd\ny = MUX(a, f, t)", "1100"),
        ("implied-constant.bench", f"{PORTS}y = NXOR(b, gnd)", "1010"),
        ("own-constant.bench", "INPUT(vdd)\nOUTPUT(y)\ny = BUFF(vdd)", "01"),
        ("table.bench", f"{PORTS}y = LUT 0xb ( a, b )", "1011"),
        ("letters.truth", "8A", "00001011"),
        ("prefix.truth", "0x01", "10000000"),
        ("one-digit.truth", "1", "1000"),
    ],
)
def test_the_rest_of_each_format_is_read(tmp_path, name, text, labels):
    assert labels_of(write(tmp_path / name, text)) == labels


def nested(levels, copies):
    """A model that passes its input through `copies ** levels` inverters."""
    text = ""
    for level in range(levels):
        text += f".model m{level}\n.inputs s0\n.outputs y\n.conn s{copies} y\n"
        text += "".join(f".subckt m{level + 1} s0=s{k} y=s{k + 1}\n" for k in range(copies))
    return f"{text}.model m{levels}\n.inputs s0\n.outputs y\n.names s0 y\n0 1\n"


@pytest.mark.parametrize(("levels", "copies"), [(1200, 1), (3, 3)])
def test_hierarchy_may_be_deep_or_wide(tmp_path, levels, copies):
    assert labels_of(write(tmp_path / "c.blif", nested(levels, copies))) == "10"


def test_hierarchy_that_expands_too_far_is_refused(tmp_path):
    with pytest.raises(npn.InvalidInput, match="expand to more than 5,000,000 characters"):
        npn.load_circuit(write(tmp_path / "c.blif", nested(levels=100, copies=2)))


def test_a_table_of_zeros_and_ones_is_binary_with_a_warning_unless_the_caller_says(tmp_path):
    path = write(tmp_path / "nor.truth", "0001")
    with pytest.warns(UserWarning, match="also a hexadecimal one of 4; .*truth_digits") as caught:
        assert labels_of(path) == "1000"
    assert caught[0].filename == __file__
    assert labels_of(path, truth_digits="binary") == "1000"
    assert labels_of(path, truth_digits="hex") == "1" + "0" * 15
    with pytest.raises(npn.InvalidInput, match="must be 'binary' or 'hex'"):
        labels_of(path, truth_digits="octal")


@pytest.mark.parametrize("command", ["learn --exact --oracle", "decide nonzero"])
def test_the_commands_warn_of_such_a_table_and_have_the_option(tmp_path, command):
    arguments = [*command.split(), write(tmp_path / "nor.truth", "0001")]
    unsaid, said = run_npn(*arguments), run_npn(*arguments, "--truth-digits", "hex")
    assert re.fullmatch("Warning: .*nor.truth: .* --truth-digits .*\n", unsaid.stderr)
    assert (unsaid.exit_code, "x1" in unsaid.stdout, "x3" in unsaid.stdout) == (0, True, False)
    assert (said.exit_code, said.stderr, "x3" in said.stdout) == (0, "", True)


def test_an_input_that_only_another_output_reads_may_be_named_like_a_unit(tmp_path):
    path = write(tmp_path / "c.blif", f"{AND}.inputs u1\n.outputs z\n.names u1 z\n0 1")
    result = run_npn("learn", "--oracle", path, "--signal", "y", "--exact")
    assert result.stdout.startswith("uu1 = a + b >= 2\n")


@pytest.mark.slow
@pytest.mark.skipif(not CIRCUITS.exists(), reason="the public circuits are not beside the checkout")
def test_public_circuits_get_their_class():
    entries = [entry for entry in expected_classes() if int(entry["support"]) <= 16]
    one_of_a_kind = {(entry["file"], entry["class"]): entry for entry in entries}.values()
    assert list(map(found_class, one_of_a_kind)) == list(map(right_class, one_of_a_kind))


def test_look_up_tables_are_learned_as_one_unit(tmp_path):
    text = (
        "INPUT(a, b, c, d)\nOUTPUT(y)\nnone = LUT 0x1 ( b, c )\nboth = LUT 0x8 ( b, c )\n"
        "with_a = LUT 0x2 ( a, none )\nfew = LUT 0x1 ( with_a, both )\ny = LUT 0xb ( d, few )"
    )
    (unit,) = npn.learn_exactly(npn.load_circuit(write(tmp_path / "c.bench", text))).network.units
    assert (unit.weights, unit.threshold) == ({"a": 1, "b": 1, "c": 1, "d": 2}, 2)
