"""Tests of the files in docs/trust.md. All run in this process, where mutants can be seen."""
