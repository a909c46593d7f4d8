"""Why a network gives a row its label, and where two networks differ.

All but `conditions` load z3, so a command imports them only once it needs them.
"""
