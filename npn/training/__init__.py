"""Lin and Vitter's training problems: nets from labelled rows alone.

`fit` is the way in, and `searches` has a search for each kind of net. Most come down to training an
architecture, which `trainer` does with z3 (`encoding`) and a numerical search (`descent`).
"""
