"""Yosys and ABC write the circuits, and ABC's own truth tables say what those mean."""

import random
import shutil
import subprocess
from itertools import product

import pytest

import npn
from tests.support import cube, write

pytestmark = pytest.mark.skipif(not shutil.which("berkeley-abc"), reason="ABC is not installed")

# By the file that each writes, from an and-inverter graph.
ABC_SCRIPTS = {
    "gates.blif": "write_blif",
    "tables.blif": "if -K 4; write_blif",
    "covers.blif": "collapse; write_blif",
    "gates.bench": "write_bench -l",
    "pairs.bench": "write_bench",
    "tables.bench": "if -K 5; write_bench",
    "covers.pla": "collapse; write_pla",
    "points.pla": "collapse; write_pla -m",
    "hex.truth": "&get; &write_truths",
    "binary.truth": "&get; &write_truths -x",
}
YOSYS_SCRIPTS = {
    "nested.blif": "write_blif",
    "annotated.blif": "write_blif -conn -attr -param -cname -iname -iattr",
    "implied.blif": "write_blif -impltf -noalias",
    "flat.blif": "flatten; opt; write_blif",
    "merged.blif": "aigmap; opt_clean -purge; write_blif -conn",
}


def abc(script, folder):
    subprocess.run(["berkeley-abc", "-q", script], cwd=folder, check=True, capture_output=True)


def tables_of_abc(path):
    """For each output, by its name and in order, its value on each row of `cube`."""
    abc(f"read {path.name}; strash; collapse; write_pla -m {path.name}.pla", path.parent)
    lines = [line.split() for line in path.with_name(f"{path.name}.pla").read_text().splitlines()]
    (outputs,) = [words[1:] for words in lines if words[:1] == [".ob"]]
    points = sorted(words for words in lines if words and words[0][0] in "01")
    return {name: [int(marks[k]) for _, marks in points] for k, name in enumerate(outputs)}


def our_tables(path, outputs):
    digits = "binary" if path.name == "binary.truth" else None
    tables = {}
    for position, name in enumerate(outputs):
        signal = str(position) if path.suffix == ".truth" else name
        net = npn.load_circuit(path, signal, truth_digits=digits)
        tables[name] = net.predict(cube(len(net.inputs))).tolist()
    return tables


def random_blif(seed):
    """Gates and instances, with constants, a buffer, an input as an output, and an unused input."""
    draw = random.Random(seed)

    def gate(signals, name):
        sources, output = draw.sample(signals, draw.randint(2, 3)), draw.choice("01")
        cubes = {draw.choice("01") + "".join(draw.choices("01-", k=len(sources) - 1)) for _ in "ab"}
        return f".names {' '.join(sources)} {name}\n" + "".join(
            f"{each} {output}\n" for each in sorted(cubes)
        )

    # Long names make ABC continue its lines.
    inputs = [f"a_bus_with_a_long_name[{k}]" for k in range(draw.randint(3, 6))]
    signals, body = list(inputs), ""
    for name in ["u1", "p", "t", "y", "z"]:
        body += gate(signals, f"before_{name}")
        p, q = draw.sample(signals, 2)
        body += f".subckt part p={p} q={q} r=before_{name} y={name}\n"
        signals.append(name)
    return (
        f".model top\n.inputs unused \\\n {' '.join(inputs)}\n"
        f".outputs t y z one zero copy {inputs[0]}\n"
        f"{body}.names one\n1\n.names zero\n.names {inputs[1]} copy\n1 1\n.end\n"
        f".model part\n.inputs p q r\n.outputs y\n"
        f"{gate(['p', 'q', 'r'], 't')}{gate(['t', 'q', 'r'], 'y')}.end\n"
    )


def random_verilog(seed):
    """Two levels of modules over buses, with constants, an undefined bit and an unused input."""
    first, second, third = random.Random(seed).choices(["&", "|", "^", "+", "-", "<", "=="], k=3)
    return f"""
        module leaf(input [1:0] a, b, output [1:0] y, output spare);
            assign y = a {first} b; assign spare = ~a[0];
        endmodule
        module pair(input [1:0] a, b, output [1:0] y);
            wire [1:0] t;
            leaf left(.a(a), .b({{1'b1, b[0]}}), .y(t));
            leaf right(.a(t {second} a), .b(b), .y(y));
        endmodule
        module top(input [1:0] a, b, input s, unused, output [1:0] y, output [4:0] z);
            pair inner(.a(a), .b(b), .y(y));
            assign z = {{1'b1, 1'b0, 1'bx, s, s ? y[0] : a[1] {third} b[0]}};
        endmodule
    """


@pytest.mark.parametrize("seed", range(4))
def test_all_that_abc_writes_is_read_as_abc_reads_it(tmp_path, seed):
    expected = tables_of_abc(write(tmp_path / "source.blif", random_blif(seed)))
    scripts = [f"read source.blif; strash; {how} {name}" for name, how in ABC_SCRIPTS.items()]
    abc("; ".join(scripts), tmp_path)
    assert len(expected) == 7
    assert "\\\n" in (tmp_path / "gates.blif").read_text()
    for name in ["source.blif", *ABC_SCRIPTS]:
        assert our_tables(tmp_path / name, expected) == expected, name


@pytest.mark.skipif(not shutil.which("yosys"), reason="Yosys is not installed")
@pytest.mark.parametrize("seed", range(3))
def test_all_that_yosys_writes_is_read_as_abc_reads_its_plain_form(tmp_path, seed):
    write(tmp_path / "design.v", random_verilog(seed))
    scripts = [f"{how} {name}" for name, how in YOSYS_SCRIPTS.items()]
    script = "; ".join(["read_verilog design.v; hierarchy -top top; techmap; opt_clean", *scripts])
    subprocess.run(["yosys", "-q", "-p", script], cwd=tmp_path, check=True)
    expected = tables_of_abc(tmp_path / "nested.blif")
    assert len(expected) == 7
    for name in YOSYS_SCRIPTS:
        assert our_tables(tmp_path / name, expected) == expected, name


@pytest.mark.parametrize("gate", ["MUX(a, b, c)", "NXOR(a, c)", "AND(a, b, vdd)", "OR(c, gnd)"])
def test_gates_that_abc_only_reads_mean_the_same(tmp_path, gate):
    path = write(tmp_path / "c.bench", f"INPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\ny = {gate}\n")
    assert our_tables(path, ["y"]) == tables_of_abc(path)


@pytest.mark.parametrize(
    ("command", "inputs"),
    [
        ("aig; write_truth", 2),
        *product(["aig; write_truth", "strash; &get; &write_truths"], range(3, 8)),
    ],
)
def test_abcs_hexadecimal_is_read_at_each_width(tmp_path, command, inputs):
    names = " ".join(f"x{k}" for k in range(inputs))
    text = f".model m\n.inputs {names}\n.outputs y\n.names {names} y\n1{'0' * (inputs - 1)} 1\n.end"
    expected = tables_of_abc(write(tmp_path / "c.blif", text + "\n"))
    abc(f"read c.blif; {command} c.truth", tmp_path)
    assert our_tables(tmp_path / "c.truth", expected) == expected
