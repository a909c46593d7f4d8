"""Section 4 and Figures 4 to 8 of Hancock, Golea and Marchand, repaired and as printed."""
