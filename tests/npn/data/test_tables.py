"""A table as people save it reads like a clean one, or gets a message that names the cause."""

import gzip
import re

import pandas as pd
import polars as pl
import pytest

import npn
from npn.data.grid import MAX_CHARACTERS
from npn.data.table_file import read_table
from tests.support import network, run_npn, write

pytestmark = pytest.mark.trusted

CLEAN = "heart rate,dose,smoker\n61,0.5,1\n120,1.25,0\n"
NAMES = ["heart rate", "dose", "smoker"]
VALUES = [[61, 120], [0.5, 1.25], [True, False]]


def columns(path, **options):
    table = read_table(path, **options).table(NAMES)
    return [column.tolist() for column in table.columns.values()]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        "Ward 3, March\n\n" + CLEAN,
        "Ward 3,,\n" + CLEAN,
        "2024\n" + CLEAN,
        "Ward 3\nMarch\nDraft\n" + CLEAN.replace(",", ";").replace(".", ","),
        "Ward 3\nheart rate,dose,smoker,2024\n61,0.5,1,7\n120,1.25,0,7\n",
        "heart rate,dose,smoker,note\n61,0.5,1,a; b|c\n120,1.25,0,d; e|f\n",
        CLEAN.replace("heart rate,dose", " Heart_Rate ,DOSE"),
        CLEAN.replace(",1\n", ",Yes\n").replace(",0\n", ",FALSE\n"),
        CLEAN.replace(",1\n", ",Y\n").replace(",0\n", ",n\n"),
        CLEAN.replace("0.5", "50%").replace("1.25", "125.0 %"),
        CLEAN.replace("61", "$61.00").replace("120", "$ 120"),
        CLEAN.replace(",", ";").replace("0.5", "0,50 €").replace("1.25", "1,25\xa0€"),
        CLEAN.replace("61", "6.1e1").replace("0.5", '"+.5"'),
        'smoker,id,dose,heart rate\n1,"A, 1",0.5,61\n0,,1.25,120',
    ],
)
def test_a_variant_reads_like_the_clean_file(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    assert columns(tmp_path / "t.csv") == VALUES


def test_a_file_may_be_gzipped_or_have_no_header(tmp_path):
    (tmp_path / "t.tsv.gz").write_bytes(gzip.compress(CLEAN.replace(",", "\t").encode()))
    assert columns(tmp_path / "t.tsv.gz") == VALUES
    assert columns(write(tmp_path / "t", CLEAN.partition("\n")[2]), has_header=False) == VALUES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("1.25", ""), "row 2 (line 3), column 'dose': the cell is empty"),
        (CLEAN.replace("1.25", "n/a"), "row 2 (line 3), column 'dose': 'n/a' is not a finite"),
        (CLEAN.replace("1.25", "5 mg"), "without separators or units"),
        (CLEAN.replace("120", "1_20"), "'1_20' is not"),
        (CLEAN.replace("61", "$61").replace("120", "€120"), "'€120' stands below amounts in $"),
        (CLEAN.replace("120", '"1,20,0"'), "'1,20,0' is not"),
        (CLEAN.replace("120", "9" * 4001), "more than 4,000 digits"),
        (CLEAN.replace("120", "1e999"), "'1e999' is not a finite number"),
        (CLEAN.replace(",", ";").replace("0.5", "0,5"), "'1.25' has a point"),
        (CLEAN.replace("1.25,0", "1,25,0"), "row 2 (line 3) has 4 cells, not 3"),
        (CLEAN.replace("smoker", "dose"), "2 columns are named 'dose'"),
        (CLEAN.partition("\n")[2], "--no-header"),
        ("61,0.5,true\n120,1.25,false\n", "--no-header"),
        ('heart rate,dose,smoker,lots\n"1,200",1,1,"1,2"\n', "'1,200' may mark decimals"),
        ("heart rate;dose;smoker\n1.200;1;1\n950;2;0\n", "pass --decimal-point"),
        ("61,0.5,Y\n120,1.25,N\n", "--no-header"),
        ("dose\n0,5\n1,25\n", "pass --decimal-comma"),
        (CLEAN + '"open', "line 4"),
    ],
)
def test_a_fault_is_named(tmp_path, text, message):
    with pytest.raises(npn.InvalidInput, match=re.escape(message)):
        columns(write(tmp_path / "t.csv", text))


def test_an_option_settles_what_the_file_leaves_open(tmp_path):
    def column(text, **options):
        return read_table(write(tmp_path / "t", text), **options).table(["x0"]).columns["x0"][0]

    assert column("x0;b\n1.200;1\n", decimal_comma=False) == 1.2
    assert column("x0\n1,200\n", decimal_comma=True) == 1.2
    assert column("1,7\n1,2\n", decimal_comma=True, has_header=False) == 1.7
    with pytest.raises(npn.InvalidInput, match=r"row 2 .* the cell is empty"):
        column('x0\n1\n""\n \n2\n')


@pytest.mark.parametrize(
    "line",
    ["7,x,1.5", "", " ", ",,", '7,"x\ny",1', "yes,,1", "7.5,x,1", f"{2**53 + 1},x,1", "7,x,1,",
     "7,x", "7,x,1,1", "7,x,nan", "7,x,1e999", "1_0,x,1", "7,x,", "#7,x,1", '7,x,"1,5"'],
)  # fmt: skip
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_the_quick_path_reads_what_the_slow_one_does(tmp_path, monkeypatch, line, ending):
    lines = ["n,id,x", *(f"{k},A{k},{k / 8}" for k in range(1600))]
    lines[1023] = line
    (tmp_path / "t").write_bytes(ending.join(lines).encode())

    def outcome():
        try:
            file = read_table(tmp_path / "t")
            return list(file.lines), [c.tolist() for c in file.table("nx").columns.values()]
        except npn.InvalidInput as error:
            return str(error)

    monkeypatch.setattr("npn.data.records._BLOCK_PER_COLUMN", 1000)  # so that there are several
    quick = outcome()
    monkeypatch.setattr("npn.data.records.Lines.numbers", lambda *_: None)
    assert quick == outcome()


@pytest.mark.parametrize("block", range(1, 9))
def test_blocks_may_end_anywhere_and_lose_no_line(tmp_path, monkeypatch, block):
    monkeypatch.setattr("npn.data.records._BLOCK_PER_COLUMN", block)
    end = '2,3\r\n4,5\r6,7\n\r\n8,"\n9"\n10,11\r\r\n12,13\r\n14,15\n16,17\n18,19'
    (tmp_path / "t").write_bytes(("a,b\n" + "0,1\n" * 511 + end).encode())
    file = read_table(tmp_path / "t")
    assert list(file.lines[511:]) == [513, 514, 515, 518, 519, 521, 522, 523, 524]
    assert file.table("b").columns["b"][511:].tolist() == list(range(3, 20, 2))


def test_a_line_that_is_too_long_is_named_after_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr("npn.data.records._BLOCK_PER_COLUMN", 500)
    text = "a,b\n" + "0,1\n" * 1000 + "0," + " " * (MAX_CHARACTERS - 3) + "1\n"
    with pytest.raises(npn.InvalidInput, match="line 1002 has more than"):
        read_table(write(tmp_path / "t", text))


def test_words_and_doubtful_marks_keep_their_text_far_down_a_table(tmp_path):
    file = read_table(write(tmp_path / "t", "a;b\n" + "Y;1.200\n" * 1500 + " no ;0,5\n"))
    assert [each[-2:].tolist() for each in file.originals("ab").values()] == [
        ["Y", " no "],
        [1200, 0.5],
    ]


def test_a_blank_row_far_down_a_table_of_text_is_no_row(tmp_path):
    (tmp_path / "t").write_text("a,b\n" + "x,y\n" * 1000 + ",\n")
    assert len(read_table(tmp_path / "t").lines) == 1000


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ('n\n"1,200"\n0.5\n', [1200, 0.5]),
        ('n,other\n"1,200",1\n"1,234,567",1\n', [1200, 1234567]),
        ('n,other\n"-1,200.25",1\n"12,34,567",1\n', [-1200.25, 1234567]),
        ("n;other\n1.200;0,5\n950;1\n", [1200, 950]),
        ("n;other\n1.200,5;1\n1.000;1\n", [1200.5, 1000]),
        ("n;other\n1 200;1\n1\u202f200\xa0000;1\n1'200;1\n", [1200, 1200000, 1200]),
        ("n;other\n" + "1.200;1\n" * 600 + "7;1\n" * 1500 + "0,5;1\n",
         [1200] * 600 + [7] * 1500 + [0.5]),
        ("n,other\n1.200,1\n", [1.2]),
        ("n\tother\n1.200\t0.5\n", [1.2]),
        ("n,other\n1.1%,1\n-7%,1\n", [0.011, -0.07]),
    ],
    ids=lambda each: repr(each)[:30],
)  # fmt: skip
def test_thousands_are_read_where_the_file_shows_its_decimal_mark(tmp_path, text, numbers):
    file = read_table(write(tmp_path / "t", text))
    assert file.table(file.names).columns["n"].tolist() == numbers


@pytest.mark.parametrize(
    "text",
    ["n\tb\n29.611\t1\n", "n;b\n29.611;1\n", "n|b\n29.611|1\n", "n\n29.611\n", 'n,b\n"29,611",1\n',
     "n;b\n29,611;1\n", "n;day\n29.611;24.12\n", "n\tday\n29,611\t24.12\n"],
)  # fmt: skip
def test_both_options_that_an_ambiguous_number_advises_work(tmp_path, text):
    network(("u", {"n": 1}, 1000), n="real").save(tmp_path / "net.json")
    command = "predict", tmp_path / "net.json", write(tmp_path / "t", text)
    advice = re.search(r"(\S+) for decimals, or (\S+) for thousands", run_npn(*command).stderr)
    assert [run_npn(*command, option).stdout for option in advice.groups()] == ["0\n", "1\n"]


def test_a_column_that_is_not_read_may_confirm_decimal_points(tmp_path):
    table = read_table(write(tmp_path / "t", "n\tother\n1.200\t0.5\n")).table(["n"])
    assert table.columns["n"].tolist() == [1.2]


@pytest.mark.parametrize("header", ["n,y", "0,y", "Y,N"])
def test_y_and_n_may_still_be_names(tmp_path, header):
    assert read_table(write(tmp_path / "t", f"{header}\n1,0\n")).names == header.split(",")


def test_an_index_is_left_out_with_a_warning_unless_it_is_asked_for(tmp_path):
    rows = write(tmp_path / "t.csv", ",Unnamed: 0,a,ok\n0,0,5,0\n1,1,1,1\n2,2,2,1\n")
    result = run_npn("fit", rows, "--label", "ok", "-o", tmp_path / "net.json")
    assert npn.load(tmp_path / "net.json").names == ("a",)
    assert "'column 1' is taken for an index" in result.stderr
    assert run_npn("predict", tmp_path / "net.json", rows).output == "0\n1\n1\n"
    assert "'column 1'" not in run_npn("fit", rows, "--label", "ok", "--ignore", "column 1").stderr
    assert read_table(rows).table(["column 1"]).columns["column 1"].tolist() == [0, 1, 2]


def test_integers_keep_every_digit(tmp_path):
    table = read_table(write(tmp_path / "t", f"n\n{2**53}\n{2**53 + 1}\n{10**400}")).table("n")
    assert table.columns["n"].tolist() == [2**53, 2**53 + 1, 10**400]


def test_the_originals_have_the_files_types_and_spellings(tmp_path):
    text = f"word,bit,real,huge\nY,1,2.0,{2**70}\nno,0,1,1\n"
    originals = read_table(write(tmp_path / "t", text)).originals(["WORD", "bit", "real", "huge"])
    assert {name: (column.dtype.name, column.tolist()) for name, column in originals.items()} == {
        "WORD": ("object", ["Y", "no"]),
        "bit": ("int64", [1, 0]),
        "real": ("float64", [2.0, 1.0]),
        "huge": ("object", [2**70, 1]),
    }


def test_an_identifier_is_left_out_only_on_request(tmp_path):
    rows = write(tmp_path / "t.csv", "id,a\nA1,0\nB2,1\n")
    box = f"{write(tmp_path / 'box.py', 'def f(**row): return row[chr(97)]')}:f"
    assert "column 'id': 'A1' is not" in run_npn("learn", rows, "--oracle", box).stderr
    assert run_npn("learn", rows, "--oracle", box, "--ignore", "ID").exit_code == 0


def test_a_column_that_the_oracle_lacks_is_reported(tmp_path):
    rows = write(tmp_path / "t.csv", "note,A\nfirst,0\n,1\n")
    result = run_npn("learn", rows, "--oracle", f"{write(tmp_path / 'b.py', 'f = lambda a: a')}:f")
    assert (result.exit_code, "no input for the column 'note'" in result.stderr) == (0, True)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_frame_is_matched_by_name_and_the_oracle_gets_frames(frame):
    rows = frame({"smoker": [True, False, True, False], "dose": [0.5, 0.5, 2.0, 2.0]})

    def oracle(batch):
        assert (type(batch), list(batch.dtypes)) == (type(rows), list(rows.dtypes))
        return batch["smoker"] & (batch["dose"] > 1)

    learned = npn.learn(rows, oracle).network
    assert learned.predict(rows[["dose", "smoker"]]).tolist() == [0, 0, 1, 0]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_frame_may_spell_names_and_bits_as_a_file_may(frame):
    rows = frame({"Is Smoker": ["Yes", "no", "Yes", "no"], "dose": [0.5, 0.5, 2.0, 2.0]})
    learned = npn.learn(rows, lambda batch: (batch["Is Smoker"] == "Yes") & (batch["dose"] > 1))
    other = frame({"DOSE": [2.0, 2.0], "is_smoker": [True, False]})
    assert learned.network.predict(other).tolist() == [1, 0]
    assert learned.network.predict(pd.DataFrame(columns=list(rows.columns))).tolist() == []


def test_explain_gives_each_units_margin(tmp_path):
    units = ("old", {"age": 1}, 65), ("u", {"old": 1, "ill": "1.5"}, 2)
    network(*units, age="real", ill="boolean").save(tmp_path / "net.json")
    rows = write(tmp_path / "rows.csv", "ill,age\nyes,64.5\n")
    assert run_npn("predict", tmp_path / "net.json", rows, "--explain").stdout.splitlines() == [
        "row 1: 0",
        "  off   -0.5  old = age >= 65",
        "  off   -0.5  u = old + 1.5*ill >= 2",
    ]
