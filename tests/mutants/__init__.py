"""Mutation testing of the trusted files, with mutmut. `make mutants` runs it."""
