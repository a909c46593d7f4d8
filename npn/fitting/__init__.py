"""Fitting threshold units to labelled rows."""
