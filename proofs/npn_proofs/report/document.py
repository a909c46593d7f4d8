"""The `npn-audit-report` and `npn-audit-claims` JSON formats."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from npn_proofs.scope import Scope
from npn_proofs.verdicts import Evidence, Finding
from npn_spec.claims import Claim


def claims_document(claims: Sequence[Claim]) -> dict[str, Any]:
    return {"format": "npn-audit-claims", "version": 1, "claims": list(map(_claim, claims))}


def report_document(findings: Sequence[Finding], scope: Scope) -> dict[str, Any]:
    claims = list(map(_finding, findings))
    return {"format": "npn-audit-report", "version": 1, "scope": asdict(scope), "claims": claims}


def _claim(claim: Claim) -> dict[str, Any]:
    return {
        "id": claim.id,
        "place": claim.place,
        "statement": claim.summary,
        "expected": claim.expect,
        "uses": list(claim.uses),
        "premises": list(claim.premises),
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return _claim(finding.claim) | {
        "verdict": finding.verdict,
        "as_expected": finding.as_expected,
        "reason": finding.reason,
        "evidence": [_evidence(each) for each in finding.evidence],
        "witness": None if finding.witness is None else finding.witness.to_json(),
        "necessity": {name: _necessity(each) for name, each in finding.necessity.items()},
    }


def _evidence(evidence: Evidence) -> dict[str, Any]:
    inquiry = evidence.inquiry
    return {
        "engine": inquiry.engine,
        **dict(inquiry.scope),
        **evidence.counts,
        "verdict": evidence.verdict,
    }


def _necessity(evidence: Evidence) -> dict[str, Any]:
    if evidence.witness is not None:
        return {"needed": True, "witness": evidence.witness.to_json()}
    if evidence.undecided is not None:
        return {"needed": None, "reason": evidence.undecided}
    return {
        "needed": False,
        "searched": None if evidence.is_unbounded else dict(evidence.inquiry.scope),
    }
