"""Mutation testing of the trusted modules. `make mutants` runs it.

trust.py       which modules are trusted, from their imports and `untrusted.toml`
pieces.py      their functions and constants, and which of those have changed
changes.py     the mutants of a piece
forks.py       running a job in a copy of this process
trials.py      running the tests against mutants
exemptions.py  the survivors for which a file of `equivalent/` gives a reason

mutmut would not do: it changes only the bodies of functions, skips those with a decorator, and
cannot be told to leave messages alone.
"""
