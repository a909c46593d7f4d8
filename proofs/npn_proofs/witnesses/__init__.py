"""Counterexamples: their file, their exact replay, and those that ship with the package."""
