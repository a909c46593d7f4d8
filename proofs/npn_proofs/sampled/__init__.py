"""Testing claims on cases that Hypothesis generates."""
