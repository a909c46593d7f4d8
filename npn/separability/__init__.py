"""One unit for labelled rows, or a certificate that there is none."""
