"""Asking a solver: goals, their text in SMT-LIB, and z3 and cvc5 themselves."""
