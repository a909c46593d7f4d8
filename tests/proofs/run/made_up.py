"""A small claim with cases on either side of it, and outcomes that no engine had to find."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from npn_proofs.engines.outcomes import Counterexample, Coverage, Everything, Held, Verdict
from npn_proofs.run.jobs import Engine, Inquiry
from npn_proofs.run.verdicts import judge
from npn_spec import claim
from npn_spec.claims import cited
from npn_spec.language.meaning import Instance
from npn_spec.run_claims import Check, run_claim


@claim("my.small", place="Lemma 1", uses=["my.cited"])
def small(case):
    """A digit is small."""
    x = case.number("x")
    case.given("low", x >= 0)
    case.given("high", x <= 9)
    return {"small": x <= 5}


def as_ours(made):
    """Like this project's own claims, it then runs right here, and not in a process of its own."""
    return replace(made, case_timeout=None, origin=None)


@as_ours
@run_claim("my.sizes", over=[1, 2], expect="bounded")
def true_at_each_size(n):
    yield Check(n < 3, "n is below 3")


@as_ours
@run_claim("my.odd", over=[1, 2], expect="bounded")
def false_at_two(n):
    yield Check(n == 1, "n is odd")


CITED = cited("my.cited", place="Theorem 2", summary="It is hard.", reason="by Karp")


def at(x):
    """Proposed against `small`, which is false from 6 to 9, and from 10 on without `high`."""
    return Counterexample(Instance(None, {"x": Fraction(x)}))


@dataclass(frozen=True)
class Trees(Coverage):
    verdict = Verdict.BOUNDED
    names: str

    @property
    def text(self):
        return f"trees {self.names}"

    @property
    def reach(self):
        return f"as far as {self.names}"

    @property
    def counts(self):
        return {"trees": len(self.names)}

    @property
    def left_out(self):
        return "other trees"

    def plus(self, other):
        return Trees(self.names + other.names)


class Draws(Coverage):
    verdict = Verdict.TESTED
    text = "some draws"


TESTED, BOUNDED, PROVED = Held(Draws()), Held(Trees("a")), Held(Everything("values"))


def asking(engine, *dropped, **asked):
    return Inquiry(small.id, Engine(engine), tuple(asked.items()), dropped)


def judged(outcomes, expect="bounded"):
    """The judgement on `small`, from one outcome to each inquiry."""
    claim = replace(small, expect=expect)
    vars(claim)["statement"] = small.statement  # so that it is not recorded again
    return judge(claim, {inquiry: [outcome] for inquiry, outcome in outcomes.items()})


def stored_claim(**changes):
    """One of the `claims` of a report."""
    return {
        "id": "my.claim",
        "place": "Lemma 1",
        "statement": "It holds.",
        "location": "",
        "source": "def body(): ...",
        "expected": "bounded",
        "verdict": "bounded",
        "as_expected": True,
        "uses": [],
        "premises": [],
        "evidence": [],
        "necessity": {},
    } | changes


def stored_surprise(verdict, **changes):
    return stored_claim(verdict=verdict, as_expected=False, **changes)


def stored_report(*claims):
    return {"format": "npn-audit-report", "version": 1, "claims": list(claims)}


WITNESS_FILE = {"format": "npn-witness", "version": 1, "case": {"n": 2}}
WITH_WITNESS = {"witness": WITNESS_FILE, "witness_text": "n = 2"}


def saying(message):
    """A pattern for `pytest.raises` that takes this whole message, and no other."""
    return rf"\A{re.escape(message)}\Z"
