"""One unit for labelled rows, or a certificate that there is none.

`perceptron.fit_perceptron` is the way in, and checks each answer exactly. For its `proposals`,
`cbc` and `newton` find weights in floats, `rows` gives those a threshold, and `means` finds the
rows of a `certificate`, which is the "no". Where no proposal holds, `simplex` decides in integers.
"""
