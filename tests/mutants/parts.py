"""The files that `docs/trust.md` lists, divided into parts that each have their own tests."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]

# A file belongs to the first part with a prefix of its path. Its tests are in tests/trusted/PART.
PREFIXES = {
    "models": (
        "npn/network/ranges.py",
        "npn/oracles/rows.py",
        "npn/rules/bounds.py",
        "npn/rules/classifier.py",
        "npn/rules/encoding.py",
        "spec/npn_spec/language/bounds.py",
        "spec/npn_spec/language/categories.py",
        "spec/npn_spec/language/given.py",
        "spec/npn_spec/language/models.py",
        "spec/npn_spec/language/rows.py",
        "spec/npn_spec/questions.py",
        "proofs/npn_proofs/cases/rows.py",
        "proofs/npn_proofs/cli/verify.py",
        "proofs/npn_proofs/smt/models.py",
        "proofs/npn_proofs/witnesses/questions.py",
    ),
    "algorithms": (
        "spec/npn_spec/every_task.py",
        "spec/npn_spec/run_claims.py",
        "spec/npn_spec/structure.py",
        "spec/npn_spec/targets.py",
        "spec/npn_spec/tasks.py",
        "spec/npn_spec/traces.py",
        "proofs/npn_proofs/cases/values.py",
        "proofs/npn_proofs/cli/learner.py",
        "proofs/npn_proofs/engines/runs.py",
        "proofs/npn_proofs/engines/spread.py",
        "proofs/npn_proofs/guard/",
        "proofs/npn_proofs/run/learner.py",
    ),
    "networks": ("npn/",),
    "language": ("spec/",),
    "induction": ("proofs/npn_proofs/engines/induction/", "proofs/npn_proofs/smt/facts.py"),
    "solving": (
        "proofs/npn_proofs/smt/",
        "proofs/npn_proofs/engines/bounded/",
        "proofs/npn_proofs/engines/arithmetic.py",
    ),
    "cases": (
        "proofs/npn_proofs/cases/",
        "proofs/npn_proofs/witnesses/",
        "proofs/npn_proofs/engines/drawing.py",
        "proofs/npn_proofs/engines/sampled.py",
    ),
    "running": ("proofs/",),
}


def trusted_files():
    """The paths in the first column of the tables. A bare name is beside the path before it."""
    files = []
    for line in (ROOT / "docs/trust.md").read_text(encoding="utf-8").splitlines():
        if line.startswith("| `"):
            for name in re.findall(r"`(\S+\.py)`", line.split("|")[1]):
                files.append(Path(name) if "/" in name else files[-1].with_name(name))
    return files


def part_of(path):
    return next(part for part, prefixes in PREFIXES.items() if str(path).startswith(prefixes))


def files_of(part):
    return [path for path in trusted_files() if part_of(path) == part]
