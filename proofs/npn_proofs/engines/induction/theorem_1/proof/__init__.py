"""The proof of the statements. The kernel makes each theorem, and a solver has to agree."""
