"""Far down a table, lines are read in quicker ways, which change nothing that is read."""

from io import StringIO
from pathlib import Path
from unittest.mock import patch

import pytest

from npn.data import records
from npn.data.table_file import read_table
from tests.refusals import refused_naming

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]


@pytest.fixture(autouse=True)
def tiny_batches(monkeypatch):
    for name, size in [("FIRST_LINES", 2), ("BATCH", 1), ("_BLOCK_PER_COLUMN", 6)]:
        monkeypatch.setattr(records, name, size)


def read(text):
    Path("t").write_bytes(text.encode())
    return read_table("t", encoding="utf-8")


def calls_of(method, text):
    original = getattr(records.Lines, method)
    with patch.object(records.Lines, method, autospec=True, side_effect=original) as spy:
        read(text)
    return spy.call_count


@pytest.mark.parametrize("row", ["2;3\n", "0.5;x\r\n", "x;x\n"])
def test_plain_lines_are_read_in_blocks(row):
    assert calls_of("batch", "a;b\n" + row * 9) == 3  # the first two, and the end


@pytest.mark.parametrize("row", ["yes;2\n", "0,5;2\n"])
def test_words_and_decimal_commas_are_not_split_line_by_line(row):
    assert calls_of("records", "a;b\n" + row * 4) == 2


@pytest.mark.parametrize(
    ("rest", "lines"),
    [
        ("3\n\n4\n5\n6\n7\n8\n", [3, 5, 6, 7, 8, 9]),
        ("3\n\r4\n5\n6\n7\n8\n", [3, 5, 6, 7, 8, 9]),
        ("3\r\r\n4\n", [3, 5]),
        ("3\r\n4\r\n5", [3, 4, 5]),
    ],
)
def test_no_line_is_lost_or_moved(rest, lines):
    file = read(f"a\n2\n{rest}")
    assert list(file.lines) == [2, *lines]
    assert file.column("a").cells.tolist() == list(range(2, len(lines) + 3))


def test_the_text_of_a_block_is_kept():
    assert read("a\r\nx\r\ny\r\nz\r\n").column("a").cells.tolist() == ["x", "y", "z"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('a,b\nx,x\n"x,x"\n', "has 1 cells"),
        ("a;b\n1e0;2\n1.234;2\n", "may mark"),
        ("a\n2\n0,5\n", "--decimal-comma"),
    ],
)
def test_a_late_fault_is_found(text, cause):
    with refused_naming("line 3", cause):
        read(text).column("a")


def test_a_late_decimal_or_percentage_counts_for_the_whole_column():
    file = read("a;b\n1,234,567;\n2.5;53%\n")
    assert file.originals(["a"])["a"].tolist() == [1234567, 2.5]
    assert file.percentages(["a", "b"]) == ["b"]


@pytest.mark.parametrize("before", [0, 1, 4])
def test_a_line_may_have_just_the_most_characters(monkeypatch, before):
    monkeypatch.setattr(records, "MAX_CHARACTERS", 10)
    start = "a\n" + "2\n" * before
    assert read(f"{start}123456789\n3\n").column("a").cells.tolist()[-2:] == [123456789, 3]
    for line in ("1234567890\n", "12345678901234567\n"):
        with refused_naming(f"line {before + 2} has more than 10"):
            read(start + line)


def test_a_longest_line_just_after_a_block_is_one_line(monkeypatch):
    monkeypatch.setattr(records, "MAX_CHARACTERS", 10)
    assert list(read("a\n2\n2\n23\n123456789\n3\n").lines) == [2, 3, 4, 5, 6]


def test_a_batch_of_long_lines_is_short(monkeypatch):
    monkeypatch.setattr(records, "MAX_CHARACTERS", 10)
    monkeypatch.setattr(records, "BATCH", 9)
    assert len(records.Lines(StringIO("1234\n" * 9), None).batch()) == 3
