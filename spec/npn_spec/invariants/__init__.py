"""What must hold at each step of the learner's run, checked against the known target.

They use a task's own truths where those apply. But a step deals with a projection of the target,
and has to be right only on its sample. So most ask the target about those rows, through `truth`.
"""
