"""Auditing any learner: a function of `(rows, oracle)` that returns an `npn.Network`."""
