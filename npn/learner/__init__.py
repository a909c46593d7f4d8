"""Hancock, Golea and Marchand's learner, repaired. docs/algorithm.md maps it to the paper."""
