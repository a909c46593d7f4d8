"""The evidence in words, for every kind of report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from npn_proofs.verdicts import Evidence, Finding


def scope_text(evidence: Evidence) -> str:
    """What the engine covered."""
    scope, counts = dict(evidence.inquiry.scope), evidence.counts
    domain = f"{scope['domain']} " if "domain" in scope else ""
    if evidence.is_unbounded:
        return f"{'all values' if evidence.inquiry.engine == 'arithmetic' else 'all networks'}"
    match evidence.inquiry.engine:
        case "sampled":
            return f"{counts.get('cases', 0)} {domain}cases"
        case "bounded":
            return f"{counts.get('shapes', 0)} {domain}shapes"
        case "exhaustive":
            sizes = counts.get("sizes", 0)
            return f"{f'{sizes} sizes up to' if sizes > 1 else 'size'} {scope['largest']:,}"
    limits = {"boolean": scope.get("leaves"), "real": scope.get("real_leaves")}
    return f"up to {' or '.join(f'{n} {kind}' for kind, n in limits.items() if n)} leaves"


def evidence_text(finding: Finding) -> str:
    if finding.verdict == "refuted":
        engines = {each.inquiry.engine for each in finding.evidence if each.witness is not None}
        return "stored witness, replayed" if engines == {"replay"} else "witness found, replayed"
    if finding.reason is not None:
        return finding.reason
    return ", ".join(map(scope_text, finding.evidence))


def necessity_text(evidence: Evidence) -> str:
    if evidence.witness is not None:
        return "needed"
    if evidence.undecided is not None:
        return "undecided"
    return "not needed" if evidence.is_unbounded else f"not needed {scope_text(evidence)}"


def summary_text(findings: Sequence[Finding]) -> str:
    verdicts = Counter(finding.verdict for finding in findings)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    surprises = sum(not finding.as_expected for finding in findings)
    return f"{counts}: {f'{surprises} NOT as expected' if surprises else 'all as expected'}."
