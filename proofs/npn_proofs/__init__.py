"""How claims are checked: by Hypothesis, by z3 on every small shape, and by induction."""
