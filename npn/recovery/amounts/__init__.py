"""Recovering an oracle that gives a number, as a sum of parts.

Take one ordinary row as the *base*. A group of columns has an *effect*: the change in the number
when only those columns leave the base. The effects of the right groups add up to the whole.

- `groups` finds those groups, and `effects` recovers the effect of each.
- `segments` follows one column of numbers through its steps and slopes.
- `search` challenges the sum, and `card` writes it down as its author would.
- `approximate` is the last resort.
"""
