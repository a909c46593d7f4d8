"""Tests of the trusted modules. All run in this process, where mutants can be seen."""
