"""One unit for labelled rows, or a certificate that there is none.

`perceptron.fit_perceptron` is the way in. `cbc` and `newton` propose weights in floats, `rows`
checks a proposal exactly, and `means` proposes the rows of a `certificate`, which is the "no".
Where no proposal holds, `simplex` decides in integers.
"""
