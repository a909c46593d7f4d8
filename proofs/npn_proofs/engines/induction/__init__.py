"""Proving claims for networks of every size, from facts shown by structural induction."""
