"""Results in the kernel that add up over any number of inputs.

statements.py   a network's count of units, its projections, and Blum and Rivest's reduction
proof.py        why they hold. Nothing in there is trusted
"""
