"""Lin and Vitter, "Complexity Results on Learning by Neural Nets", Machine Learning, 1991.

What is checked of a hardness result is its reduction: that it maps yes to yes and no to no.
"""
