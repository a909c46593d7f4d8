"""From a claim to its verdict.

1. `plan` turns each claim into jobs, in rounds that start with the smallest trees.
2. `pool` runs them, and stops a claim's rounds once it has a counterexample.
3. `verdicts` replays each counterexample in exact arithmetic, and judges what is left.

`audit` joins the three.
"""
