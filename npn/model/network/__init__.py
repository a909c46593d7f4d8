"""Threshold networks with exact weights: the model, its evaluation and its file."""
