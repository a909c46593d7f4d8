"""Black boxes, and the checked, cached and counted way in which the learner asks them.

`choice` turns what a user names into a black box, with the help of `python_code`, `keywords`,
`models` and `program`. `black_box` gives them all one shape. The learner sees only `membership`.
"""
