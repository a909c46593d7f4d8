"""Exact readers of the models that libraries fit."""
