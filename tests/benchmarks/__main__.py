"""`python -m tests.benchmarks [NAME ...]` prints the figures of docs/benchmarks.md."""

import sys

from tests.benchmarks import audit, learner

BENCHMARKS = audit.BENCHMARKS | learner.BENCHMARKS

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
        sys.exit(f"no benchmark {min(unknown)!r}; there are {', '.join(BENCHMARKS)}")
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n### {name}\n", flush=True)
        BENCHMARKS[name]()
