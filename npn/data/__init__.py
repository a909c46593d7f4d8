"""Rows of exact values: tables, the containers and files that they come from, and rank codes."""
