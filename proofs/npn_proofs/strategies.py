"""Hypothesis strategies for nonoverlapping networks, and for samples to learn them from."""

from npn_proofs.cases.random_networks import networks, samples

__all__ = ["networks", "samples"]
