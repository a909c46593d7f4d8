"""Each reader answers a damaged file with a result, or with our own error."""

import gzip
import json
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import npn
from npn.data.table_file import read_table
from npn.files import read_json
from npn.model.rule.rule import load_rule
from npn_proofs.cases.kinds import kind_of
from npn_proofs.report.html import html_text
from npn_proofs.report.junit import junit_text
from npn_proofs.report.markdown import markdown_text
from npn_proofs.report.reading import read_report
from npn_proofs.run.replay import Sources, replayed
from npn_proofs.witnesses.witness import load_witness
from npn_spec import catalog
from tests.support import DATA, EXAMPLES, cube, lookup

FROZEN = DATA / "frozen"
NETWORK = (FROZEN / "network-1.json").read_bytes()
TABLE = b'Title\n\nage;"a b";ok\n1,5;2;yes\n-3e2;4;no\n'
BLIF = b".model m\n.inputs a b\n.outputs y\n.names a b t\n1- 1\n01 1\n.names t \\\ny\n0 1\n.end\n"
NESTED_BLIF = (
    b".model top\n.inputs a\n.outputs y\n.subckt copy p=a q=y\n.end\n"
    b".model copy\n.inputs p\n.outputs q\n.conn p q\n.end\n"
)
PLA = b".i 2\n.o 1\n.ilb a b\n.ob y\n.p 2\n1- 1\n01 1\n.e\n"
BENCH = b"INPUT(a)\nINPUT(b)\nOUTPUT(y)\nt = XOR(a, b)\ny = NAND(t, a)\n"


def table(path):
    file = read_table(path)
    file.table(file.names)


def rule(path):
    loaded = load_rule(path)
    row = [70, 1, None, "own", 2, 10][: len(loaded.fields)]
    return str(loaded), loaded._repr_svg_(), loaded.predict([row])


def witness(path):
    loaded, _ = replayed(read_json(path, lambda content: content), Sources(), {}, "the witness")
    return loaded.refutes(), str(loaded)


def users_witness(path):
    """It is only read, since each replay would start a process."""
    loaded = load_witness(path, catalog.claims_from([FROZEN / "witnessed.py"]))
    return kind_of(loaded.claim).text(loaded.case)


def voting_witness(path):
    loaded = load_witness(path, catalog.claims_from([EXAMPLES / "voting.py"]))
    return loaded.refutes(), str(loaded)


def report(path):
    loaded = read_json(path, read_report)
    return [view(loaded) for view in (html_text, junit_text, markdown_text)]


def cache(path):
    npn.learn(cube(5), lookup(cube(5).sum(axis=1) >= 3), cache=path)


def frozen(name, reader):
    return name, ((FROZEN / name).read_bytes(), reader)


READERS = dict(
    [
        ("net.json", (NETWORK, lambda path: str(npn.load(path)))),
        (
            "arch.json",
            (NETWORK.replace(b": 1}", b": null}").replace(b"65", b"null"), npn.load_architecture),
        ),
        ("table.csv", (TABLE, table)),
        ("table.csv.gz", (gzip.compress(TABLE, mtime=0), table)),
        ("circuit.blif", (BLIF, npn.load_circuit)),
        ("circuit.pla", (PLA, npn.load_circuit)),
        ("circuit.bench", (BENCH, npn.load_circuit)),
        (
            "circuit.truth",
            (b"1110\n0110\n", partial(npn.load_circuit, signal="1", truth_digits="binary")),
        ),
        ("hex.truth", (b"0xE8\n0x96\n", partial(npn.load_circuit, signal="1"))),
        ("nested.blif", (NESTED_BLIF, npn.load_circuit)),
        ("lut.bench", (b"INPUT(a)\nOUTPUT(y)\nt = vdd\ny = LUT 0x8 ( a, t )\n", npn.load_circuit)),
        ("xgboost.json", ((DATA / "xgboost.json").read_bytes(), npn.load_model)),
        ("lightgbm.txt", ((DATA / "lightgbm.txt").read_bytes(), npn.load_model)),
        ("pipeline.onnx", ((DATA / "pipeline.onnx").read_bytes(), npn.load_model)),
        frozen("rule-1.json", rule),
        frozen("rule-1.origin.json", rule),
        frozen("rule-2.json", rule),
        frozen("report-1.json", report),
        frozen("query-cache-1.sqlite", cache),
        *(frozen(path.name, witness) for path in sorted(FROZEN.glob("witness-*"))),
        frozen("other-network-witness-1.json", voting_witness),
        *(frozen(f"witness-1.{kind}.json", users_witness) for kind in ("table", "value")),
    ]
)
SPLINTERS = st.binary(max_size=3) | st.sampled_from(
    [each.encode() for each in [*'"\n ,;.#\\()=-01{}[]\0²é', "9" * 5000, "1e999", "nan"]]
)
ODD_VALUES = st.sampled_from(
    [None, True, -1, 0, 7, 0.5, 1e300, "", "x0", "u1", "1/0", "\ud800", [], [[]], [1], {}, {"": {}}]
)


@st.composite
def with_damaged_bytes(draw, content):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.randoms(use_true_random=True)).randint(0, len(content))
        splinter = draw(SPLINTERS)
        lost = draw(st.sampled_from([len(splinter), 0, 1, 8, len(content)]))
        content = content[:start] + splinter + content[start + lost :]
    return content


@st.composite
def with_a_damaged_value(draw, content):
    """Still JSON, so that the damage gets past the parser."""

    def places(holder):
        if isinstance(holder, dict | list):
            for key in holder if isinstance(holder, dict) else range(len(holder)):
                yield holder, key
                yield from places(holder[key])

    document = json.loads(content)
    holder, key = draw(st.randoms(use_true_random=True)).choice(list(places(document)))
    holder[key] = draw(ODD_VALUES)
    if draw(st.integers(0, 5)) == 5:
        del holder[key]
    return json.dumps(document).encode()


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_gives_our_own_error(tmp_path, name):
    (content, read), path = READERS[name], tmp_path / name
    path.write_bytes(content)
    read(path)
    damage = with_damaged_bytes(content)

    @settings(max_examples=2 * settings.default.max_examples)
    @given(damage | with_a_damaged_value(content) if name.endswith(".json") else damage)
    def check(damaged):
        path.write_bytes(damaged)
        with suppress(npn.NpnError):
            read(path)

    check()
