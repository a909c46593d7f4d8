"""A long-running program that reads a row and writes a label on each line."""

from __future__ import annotations

import shlex
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import IO, NoReturn, cast

from npn.data.labels import CLASSES_ADVICE
from npn.data.table import Labels, Table
from npn.deadline import check_time, seconds_left, seconds_to_wait
from npn.errors import InvalidInput, OracleError
from npn.model.conditions import Outcome
from npn.oracles.black_box import BlackBox, Unreliable, checked
from npn.oracles.classes import Classes
from npn.processes import descendants, kill_all

SECONDS_TO_A_LINE = 30
MAX_LINE = 1000
"""The most characters of a line that are held at once. A longer one counts as several."""
_MAX_UNASKED_LINES = 10_000
_LABELS = {"0": False, "1": True, "false": False, "true": True}


@contextmanager
def running(
    command: str, seconds_per_row: float, classes: Classes | None = None
) -> Iterator[BlackBox]:
    """The command is split as a shell would split it, but no shell runs it."""
    try:
        process = subprocess.Popen(
            split_command(command) or [""],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
    except (OSError, ValueError) as error:
        raise InvalidInput(f"cannot run {command!r}: {error}") from None
    program = _Program(process, seconds_per_row, classes)
    try:
        yield program.ask
    finally:
        program.end()
    program.check_in_step()


def split_command(command: str) -> list[str]:
    """Its words. On Windows a backslash parts the folders of a path, and escapes nothing."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "" if sys.platform == "win32" else "\\"
    return list(words)


def _cell_text(cell: object) -> str:
    """As in a CSV file."""
    if not isinstance(cell, str):
        return "" if cell is None else str(int(cell) if isinstance(cell, bool) else cell)
    if "\n" in cell or "\r" in cell:
        raise InvalidInput(f"a program gets a row to a line, but {cell[:40]!r} has a line break")
    return '"' + cell.replace('"', '""') + '"' if "," in cell or '"' in cell else cell


def _outcome(line: str) -> Outcome:
    """A number if it is written as Python would write it, so that 007 stays a text."""
    text = line.strip()
    for kind in (int, float):
        with suppress(ValueError):
            if str(number := kind(text)) == text:
                return number
    return _LABELS.get(text.lower(), text)


class _Program:
    """A thread to each pipe, so that a full one can never block the others."""

    def __init__(
        self, process: subprocess.Popen[str], seconds_per_row: float, classes: Classes | None
    ) -> None:
        self._process, self._seconds, self._classes = process, seconds_per_row, classes
        self._questions: SimpleQueue[str] = SimpleQueue()
        self._answers: SimpleQueue[str | None] = SimpleQueue()
        self._complaints: deque[str] = deque(maxlen=20)
        self._most_lines_waiting = _MAX_UNASKED_LINES
        self._has_flooded = False
        jobs: list[Callable[[], None]] = [self._write, self._read, self._listen]
        self._threads = [threading.Thread(target=job, daemon=True) for job in jobs]
        for thread in self._threads:
            thread.start()

    def ask(self, table: Table) -> Labels:
        self.check_in_step()
        columns = [column.tolist() for column in table.columns.values()]
        lines = [",".join(map(_cell_text, row)) + "\n" for row in zip(*columns, strict=True)]
        self._most_lines_waiting = table.height + _MAX_UNASKED_LINES
        self._questions.put("".join(lines))
        answers = [self._label(table, row) for row in range(table.height)]
        return checked(answers, table, self._classes)

    def check_in_step(self) -> None:
        """Fail if the program has written a label that it was not asked for."""
        lines = [self._answers.get() or "" for _ in range(self._answers.qsize())]
        labels = [False, True, *(self._classes.found if self._classes else ())]
        if self._has_flooded or any(_outcome(line) in labels for line in lines):
            self._fail("wrote more lines than it was asked about", Unreliable)

    def end(self) -> None:
        """Close the program's input, give it a second to end by itself, and kill all of it."""
        # Once a wrapper has ended, its children can no longer be told from strangers.
        children = descendants(self._process.pid) if self._process.poll() is None else []
        self._questions.put("")
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1 if seconds_left() > 0 else 0)  # or the alarm would get here
        self._process.kill()
        kill_all(children)
        self._process.wait()
        for thread in self._threads:
            thread.join(0.25)  # an orphan may still hold the pipe

    def _label(self, table: Table, row: int) -> Outcome:
        try:
            _writer, reader, _listener = self._threads
            has_ended = not reader.is_alive() and self._answers.empty()
            line = None if has_ended else self._answers.get(timeout=seconds_to_wait(self._seconds))
        except Empty:
            check_time()
            self._fail(
                f"gave no answer in {self._seconds:g} seconds for the row {table.row_text(row)}; "
                "it must flush its output after each line"
            )
        if line is None:
            self.end()
            self._fail(
                f"ended with code {self._process.returncode} at the row {table.row_text(row)}"
            )
        if self._classes is None:
            is_label, wanted = line.strip().lower() in _LABELS, "0 or 1"
        else:
            is_label, wanted = bool(line.strip()) and len(line) < MAX_LINE, "a class"
        if not is_label:
            self._fail(
                f"answered {line.strip()[:80]!r}, not {wanted}, for the row {table.row_text(row)}"
                + (CLASSES_ADVICE if self._classes is None and line.strip() else "")
            )
        return _outcome(line)

    def _fail(self, what: str, kind: type[OracleError] = OracleError) -> NoReturn:
        self.end()
        said = "".join(self._complaints).rstrip()
        message = f"the oracle's program {what}"
        raise kind(f"{message}\nIts standard error:\n{said}" if said else message)

    def _write(self) -> None:
        with suppress(OSError), cast(IO[str], self._process.stdin) as pipe:
            while text := self._questions.get():
                pipe.write(text)
                pipe.flush()

    def _read(self) -> None:
        with cast(IO[str], self._process.stdout) as pipe:
            while not self._has_flooded and (line := pipe.readline(MAX_LINE)):
                self._answers.put(line)
                self._has_flooded = self._answers.qsize() > self._most_lines_waiting
        self._answers.put(None)

    def _listen(self) -> None:
        with cast(IO[str], self._process.stderr) as pipe:
            while line := pipe.readline(MAX_LINE):
                self._complaints.append(line)
