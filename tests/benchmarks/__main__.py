"""`python -m tests.benchmarks [NAME ...]` prints the figures of docs/benchmarks.md."""

import sys

from tests.benchmarks import (
    audit,
    black_boxes,
    circuits,
    faults,
    fitted,
    latest_release,
    learner,
    learner_limits,
    properties,
    recovery,
    scikit_learn,
    tables,
    training,
)

MODULES = (
    audit,
    faults,
    properties,
    fitted,
    recovery,
    black_boxes,
    learner,
    learner_limits,
    scikit_learn,
    circuits,
    tables,
    training,
    latest_release,
)
BENCHMARKS = {name: run for module in MODULES for name, run in module.BENCHMARKS.items()}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
        sys.exit(f"no benchmark {min(unknown)!r}; there are {', '.join(BENCHMARKS)}")
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n### {name}\n", flush=True)
        BENCHMARKS[name]()
