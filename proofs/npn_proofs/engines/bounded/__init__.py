"""Proving claims with z3, for all weights and inputs, on every tree shape up to a size."""
