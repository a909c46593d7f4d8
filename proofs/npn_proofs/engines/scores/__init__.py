"""Goals about models that add up scores, such as ensembles of trees, on which plain z3 drowns.

z3 sees each label and score as an unknown, and lists the *ways* in which those could meet the goal
(`ways.py`). A way *demands* that some sums of scores be large enough (`demands.py`). Rows that may
meet the demands are *leads*, which come from a search by boxes if the models are trees
(`by_boxes.py`), and else from z3 (`by_z3.py`). Each lead is tried on the models (`search.py`).
"""
