"""Sections 4 and 5 and Figures 4 to 8 of Hancock, Golea and Marchand, repaired and as printed.

Start at `recursion`, which is Figure 4. The short names are the paper's: f is the target, x_i and
x_j are variables, a is a justifying assignment, b a row of the sample, and W a set of variables.
Two variables are *siblings* if they feed the same unit of the target.

    preparation       Section 4: drop idle inputs, justify the others, turn falling ones round
    recursion         Figure 4: split or fit
    candidates        Figure 5: try each input as x_i
    sibling_tests     Figures 6 and 7: siblings from the corners of a square
    sibling_growth    Figure 8: siblings from rows on which W fails
    known_tree        Section 5: weights for a known tree
    printed           Figures 5 and 7, unrepaired
"""
