"""The repaired Theorem 1, in the kernel: a model of the algorithm, and the proof that it is right.

words.py        how a Python function becomes a definition of the kernel
rows.py         rows, sets of inputs, and the target
figures.py      the model of Section 4 and of Figures 5 to 8
recursion.py    the model of Figure 4
statements.py   what is claimed of the model
proof/          why that is so. Nothing in there is trusted
"""
