"""A replay reads a black box's sample as `verify` did."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from openpyxl import Workbook

from npn_proofs.cli import main

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]


def audit(line):
    return CliRunner().invoke(main, line.split())


def text_file(text, encoding="utf-8"):
    return lambda: Path("rows").write_text(text, encoding)


def second_sheet():
    book = Workbook()
    book.active.append(["other"])
    sheet = book.create_sheet("B")
    for cell in ("x0", 1.5, 2.5):
        sheet.append([cell])
    book.save("rows")


@pytest.mark.parametrize(
    ("option", "save"),
    [
        ("--no-header", text_file("1.5\n2.5\n")),
        ("--decimal-comma", text_file("x0\n1,500\n2,500\n")),
        ("--decimal-point --ignore y", text_file("x0;y\n1.500;1\n2.500;1\n")),
        ("--encoding cp037", text_file("x0\n1.5\n2.5\n", "cp037")),
        ("--sheet B", second_sheet),
    ],
)
def test_a_witness_keeps_the_options_of_its_sample(option, save):
    save()
    Path("box.py").write_text("def f(x0):\n    return x0 < 2\n")
    assert audit(f"verify box.py:f --within rows {option} --rises x0 -o w.json").exit_code == 1
    replay = audit("replay w.json --model box.py:f")
    assert (replay.exit_code, "Refutes" in replay.output) == (1, True), replay.output

    witness = json.loads(Path("w.json").read_text())
    witness["question"]["sheet"] = 1
    Path("w.json").write_text(json.dumps(witness))
    assert "'sheet'" in audit("replay w.json --model box.py:f").output
