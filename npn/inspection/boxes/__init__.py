"""Searching sums of trees by boxes, where a solver would drown in their leaves.

`bands.py` cuts each column into the bands that the models cannot tell apart. `pieces.py` lists the
leaves of a tree, or of the difference of two. `search.py` splits a box until each part is settled.
"""
