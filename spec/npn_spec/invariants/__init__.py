"""What must hold at each step of the learner's run, checked against the known target."""
