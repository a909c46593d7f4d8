"""What a question keeps for its witness."""

from pathlib import Path

import pytest
from openpyxl import Workbook

from npn_proofs.witnesses.questions import asked_again
from tests.proofs.models.test_options_of_verify import ROWS, audit, claims, witness_of  # noqa: F401

pytestmark = pytest.mark.trusted

ASK = "boxes.py:old --rises age --within"
READING = {"no_header", "decimal_comma", "encoding", "sheet"}


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        (f"{ASK} rows.csv", {}),
        (f"{ASK} rows.csv --decimal-point", {"decimal_comma": False}),
        (f"{ASK} rows.csv --encoding latin-1", {"encoding": "latin-1"}),
        (f"{ASK} rows.xlsx --sheet Sheet", {"sheet": "Sheet"}),
        ("bare.py:f --rises x0 --within bare.csv --no-header", {"no_header": True}),
    ],
)
def test_a_black_boxs_question_keeps_how_its_sample_was_read(claims, line, kept):  # noqa: F811
    book = Workbook()
    for row in (["sick", "age", "dose"], [0, 18, 1.5], [1, 70, 2]):
        book.active.append(row)
    book.save("rows.xlsx")
    Path("bare.py").write_text("def f(x0): return x0 > 3")
    Path("bare.csv").write_text("2\n5\n")
    (claim,) = claims(line)
    assert {key: value for key, value in claim.kept["question"].items() if key in READING} == kept


def test_a_replay_does_not_warn_again_of_a_samples_index(claims, capsys):  # noqa: F811
    header, *rows = ROWS.splitlines()
    Path("rows.csv").write_text(
        "\n".join([f",{header}", *(f"{k},{x}" for k, x in enumerate(rows))])
    )
    (claim,) = claims(f"{ASK} rows.csv")
    asked_again(witness_of(claim), ["boxes.py:old"], Path())
    assert "index" not in capsys.readouterr().err
