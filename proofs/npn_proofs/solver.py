"""Running a query. z3 answers; on request cvc5 must agree with each `unsat`."""

from __future__ import annotations

import hashlib
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeAlias

from npn.errors import Undecided
from npn.files import write_text

Model: TypeAlias = dict[str, Fraction | bool]


@dataclass(frozen=True)
class SolverSettings:
    deadline: float = float("inf")
    """As `time.time()`."""
    seconds: float = 600
    """The limit for one query."""
    cvc5: bool = False
    folder: Path | None = None
    """Where to write each query that was answered `unsat`."""


class GaveUp(Undecided):
    def __init__(self, reason: str, query: str) -> None:
        super().__init__(reason)
        self.query = query


class Solver:
    def __init__(
        self,
        settings: SolverSettings,
        label: str,
        *,
        patterns_only: bool = False,
        preprocess: bool = False,
    ) -> None:
        """With `patterns_only`, a query with quantifiers and a model soon ends in `unknown`.

        `preprocess` costs a little on each query, and saves much on a large one.
        """
        import z3

        z3.set_param("ctrl_c", False)  # or z3 would swallow Ctrl-C, and answer `unknown`
        self._z3, self._context = z3, z3.Context()
        self._settings, self._label = settings, label
        self._check = "(check-sat-using default)" if preprocess else "(check-sat)"
        if patterns_only:
            self._run("(set-option :smt.mbqi false)(set-option :produce-unsat-cores true)")
        else:
            self._run("(set-option :smt.mbqi true)(set-option :produce-unsat-cores false)")
        self.refutations = 0

    def solve(self, query: str, wanted: Sequence[str] = ()) -> Model | None:
        """The values of `wanted` in a model of `query`, or `None` if it has none."""
        model = self.propose(query, wanted, self._settings.seconds)
        if model is None:
            if (
                self._settings.cvc5
                and (answer := _cvc5(query, self._milliseconds(self._settings.seconds))) != "unsat"
            ):
                raise GaveUp(f"z3 answered unsat, but cvc5 answered {answer}", query)
            if self._settings.folder is not None:
                save_query(self._settings.folder, self._label, query)
            self.refutations += 1
        return model

    def propose(self, query: str, wanted: Sequence[str], seconds: float) -> Model | None:
        """`solve`, for a query whose `unsat` nothing will rest on."""
        with self._checking(query, seconds) as has_model:
            if not has_model:
                return None
            values = self._run(f"(get-value ({' '.join(wanted)}))") if wanted else "()"
        if "root-obj" in values:
            raise GaveUp("z3's model is irrational, and cannot be rechecked", query)
        return {term: _value(value) for term, (_, value) in zip(wanted, _read(values), strict=True)}

    def needed(self, query: str, formulas: Sequence[str]) -> list[int]:
        """The positions of some of `formulas` that are enough to contradict `query`."""
        named = (f"(assert (! {formula} :named fact_{k}))" for k, formula in enumerate(formulas))
        with self._checking("\n".join([query, *named]), self._settings.seconds) as has_model:
            if has_model:
                return list(range(len(formulas)))
            return sorted(int(name[5:]) for name in _read(self._run("(get-unsat-core)")))

    @contextmanager
    def _checking(self, query: str, seconds: float) -> Iterator[bool]:
        if (limit := self._milliseconds(seconds)) <= 0:
            raise GaveUp("the time ran out", query)
        try:
            answer = self._run(f"(push)\n{query}\n(set-option :timeout {limit}){self._check}")
            if answer not in ("sat", "unsat"):
                reason = re.search(r'"(.*)"', self._run("(get-info :reason-unknown)"))
                raise GaveUp(f"z3 answered unknown: {reason[1] if reason else answer}", query)
            yield answer == "sat"
        finally:
            self._run("(set-option :timeout 4294967295)(pop)")

    def _milliseconds(self, seconds: float) -> int:
        return int(1000 * min(seconds, self._settings.deadline - time.time()))

    def _run(self, commands: str) -> str:
        return str(self._z3.Z3_eval_smtlib2_string(self._context.ref(), commands)).strip()


def _standalone(query: str) -> str:
    return f"(set-logic ALL)\n{query}\n(check-sat)\n"


def save_query(folder: Path, label: str, query: str) -> Path:
    path = folder / f"{label}.{hashlib.sha256(query.encode()).hexdigest()[:12]}.smt2"
    write_text(path, _standalone(query))
    return path


def _cvc5(query: str, milliseconds: int) -> str:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(max(milliseconds, 1)))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, _standalone(query), "query")
    answer = ""
    while not (command := parser.nextCommand()).isNull():
        answer = command.invoke(solver, parser.getSymbolManager())
    return answer.strip()


def _read(expression: str) -> list[Any]:
    return _parse(iter(re.findall(r"[()]|[^\s()]+", expression)[1:]))


def _parse(tokens: Iterator[str]) -> list[Any]:
    """The rest of a list whose opening bracket has been read."""
    items: list[Any] = []
    while (token := next(tokens)) != ")":
        items.append(_parse(tokens) if token == "(" else token)
    return items


def _value(expression: Any) -> Fraction | bool:
    match expression:
        case "true" | "false":
            return bool(expression == "true")
        case ["-", operand]:
            return -Fraction(_value(operand))
        case ["/", numerator, denominator]:
            return Fraction(_value(numerator)) / _value(denominator)
    return Fraction(expression)
