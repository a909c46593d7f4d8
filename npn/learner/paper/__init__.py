"""Sections 4 and 5 and Figures 4 to 8 of Hancock, Golea and Marchand, repaired and as printed.

Start at `recursion`, which is Figure 4. The short names are the paper's: f is the target, x_i and
x_j are variables, a is a justifying assignment, b a row of the sample, and W a set of variables.
Two variables are *siblings* if they feed the same unit of the target.
"""
