"""How a run of the learner ended, as text and in the `npn-learn-result` format."""

from __future__ import annotations

import json
import math
from dataclasses import asdict

from npn.data.numbers import number_json, number_text
from npn.errors import NotRepresentable, Undecided
from npn.learner.events import Challenge
from npn.learner.run import Result
from npn.model.network.document import evidence_document, to_document
from npn.model.origin import Agreement
from npn.model.text import name_text, rows_text

_BEYOND_NETWORKS = "`npn recover` also finds ranges, bands and inputs that are read twice."
_FEWEST_FOR_A_PERCENTAGE = 30  # rows


def result_text(result: Result, rows: int) -> str:
    """The network, and what is promised of it after a sample of so many rows."""
    cost = cost_text(result.queries, result.reused)
    lines = [str(result.network), "", f"{_promise(result, rows)}; {cost}."]
    challenge = result.challenge
    if challenge and challenge.rows and not challenge.cut_short:
        lines.append(_challenge_text(challenge))
    if (origin := result.network.origin) and origin.on_real_rows and result.guarantee != "exact":
        is_held_out = result.held_out is not None
        lines.append(fidelity_text(origin.on_real_rows, origin.on_mixed_rows, is_held_out))
    if result.open_cut_offs:
        lines.append("These cut-offs are open, and `--refine` pins them:")
        lines += [
            f"  {name_text(column)} between {number_text(below)} and {number_text(above)}"
            for column, below, above in result.open_cut_offs
        ]
    if result.dropped:
        # Only an exact result shows that there is none.
        heading = "No effect" if result.guarantee == "exact" else "No effect seen"
        lines.append(f"{heading}: {', '.join(map(name_text, result.dropped))}.")
    return "\n".join(lines)


def count_text(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"


def cost_text(queries: int, reused: int) -> str:
    text = count_text(queries, "query", "queries")
    return f"{text}, {count_text(reused, 'answer', 'answers')} reused" if reused else text


def fidelity_text(real: Agreement, mixed: Agreement | None, is_held_out: bool) -> str:
    on_real = f"{_share_text(real, 'real')} ({'held out' if is_held_out else 'learned from'})"
    if mixed is None:
        return f"Fidelity {on_real}; no mixed row could be asked about."
    return f"Fidelity {on_real}, and {_share_text(mixed, 'mixed')}."


def _share_text(agreement: Agreement, kind: str) -> str:
    rows = count_text(agreement.rows, f"{kind} row", f"{kind} rows")
    if agreement.rows < _FEWEST_FOR_A_PERCENTAGE:
        return f"{agreement.right} of {rows}"
    percent = 1000 * agreement.right // agreement.rows / 10  # rounded down, so 100% has no error
    return f"{percent:g}% on {rows}"


def fidelity_document(real: Agreement | None, mixed: Agreement | None) -> dict[str, object]:
    both = {"on_real_rows": real, "on_mixed_rows": mixed}
    return {
        key: each and asdict(each) | {"fidelity": each.right / each.rows}
        for key, each in both.items()
    }


def _challenge_text(challenge: Challenge) -> str:
    rows = f"{challenge.rows:,} new row{'' if challenge.rows == 1 else 's'}"
    if not challenge.errors:
        return f"Challenged on {rows}, and wrong on none."
    return f"Challenged on {rows}, wrong on {challenge.errors:,}, and then relearned."


def _promise(result: Result, rows: int) -> str:
    held = result.held_out
    if result.guarantee == "exact":
        return "Equal to the oracle on every row of bits"
    if held is None:
        return f"Right on all {rows:,} rows of the sample"
    percent = math.ceil(held.error_bound * 100_000) / 1000  # to three places, and rounded up
    return (
        f"Right on all {rows - held.rows:,} rows learned from, and wrong on {held.errors:,} of "
        f"{held.rows:,} held out.\nIf rows are drawn independently, the error is at most "
        f"{percent:g}% with {held.confidence * 100:g}% confidence"
    )


def warnings(result: Result) -> list[str]:
    """Reasons to trust the network less than its promise suggests."""
    found = []
    if result.is_one_class and result.guarantee != "exact":
        found.append("all rows of the sample have the same label, so it shows little of the oracle")
    if result.challenge and result.challenge.cut_short:
        found.append(
            "the challenge of the network on new rows was cut short, and nothing was learned from "
            f"it: {result.challenge.cut_short}"
        )
    mixed = result.network.origin.on_mixed_rows if result.network.origin else None
    # Errors on the mixed rows cast no doubt on the oracle: the learner never saw those rows.
    if result.disagreements > (mixed.rows - mixed.right if mixed else 0):
        found.append(
            f"the network is wrong on {result.disagreements:,} of the oracle's answers outside the "
            "sample; the oracle may be no nonoverlapping network"
        )
    return found


def refusal_text(refusal: NotRepresentable) -> str:
    evidence = refusal.evidence
    rows = rows_text(evidence.names, evidence.rows, evidence.labels)
    return f"Not representable: {refusal}.\n{_BEYOND_NETWORKS}\n\n{rows}"


def outcome_json(outcome: Result | NotRepresentable | Undecided, queries: int) -> str:
    return json.dumps(outcome_document(outcome, queries))


def common_document(queries: int) -> dict[str, object]:
    """Every outcome has these keys, so that a script can read them without a test."""
    return {
        "format": "npn-learn-result",
        "version": 1,
        "verdict": "undecided",
        "guarantee": None,
        "queries": queries,
        "units": None,
    }


def outcome_document(
    outcome: Result | NotRepresentable | Undecided, queries: int
) -> dict[str, object]:
    document = common_document(queries)
    if isinstance(outcome, Result):
        network = outcome.network
        document |= {
            "verdict": "learned",
            "guarantee": outcome.guarantee,
            "units": len(network.units),
            "dropped": outcome.dropped,
            "one_class": outcome.is_one_class,
            "disagreements": outcome.disagreements,
            "held_out": None if outcome.held_out is None else asdict(outcome.held_out),
            "challenge": None if outcome.challenge is None else asdict(outcome.challenge),
            "network": to_document(network.inputs, network.units, network.output, network.origin),
            "reused": outcome.reused,
            "open_cut_offs": [
                {"column": column, "below": number_json(below), "above": number_json(above)}
                for column, below, above in outcome.open_cut_offs
            ],
        }
        if origin := network.origin:
            document |= fidelity_document(origin.on_real_rows, origin.on_mixed_rows)
    elif isinstance(outcome, NotRepresentable):
        document |= {
            "verdict": "not-representable",
            "reason": str(outcome),
            "advice": _BEYOND_NETWORKS,
            "evidence": evidence_document(outcome.evidence),
        }
    else:
        document["reason"] = str(outcome)
    return document
