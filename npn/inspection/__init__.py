"""Why a model gives a row its label, and where two models differ.

All but `inequalities` and `wording` load z3, so a command imports them only once it needs them.
"""
