"""One unit for labelled rows, or a certificate that there is none.

`perceptron.fit_perceptron` is the way in. `cbc` and `newton` propose weights in floats, `rows`
checks a proposal exactly, and `simplex` decides in integers where no proposal holds. Its "no" is a
`certificate`.
"""
