"""Learning a nonoverlapping network from a sample and membership queries.

`run` takes a sample and a black box to a rechecked network, by one of the methods in `paper`
(Hancock, Golea and Marchand's algorithm) and `frugal` (the default). Both are built from the same
two ideas: a `problem`, and a `decomposition` that splits it into two smaller ones.
docs/hancock-golea-marchand.md has the repairs, and why they are right.
"""
