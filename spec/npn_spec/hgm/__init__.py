"""Hancock, Golea and Marchand, "Learning Nonoverlapping Perceptron Networks from Examples and
Membership Queries", Machine Learning, 1994. Choices carry the paper's letters.
"""
