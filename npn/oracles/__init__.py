"""Black boxes, and the checked, cached and counted way in which the learner asks them.

`choice` turns what a user names into a black box, with the help of `keywords`,
`fitted`, `onnx_model` and `program`. `black_box` gives them all one shape, and `binding` ties that
to a table. The learner sees only `membership`, and a claim only `rows`.
"""
