"""The default learner: Figure 4 on few rows, with a quicker search, mended where it is wrong."""
