"""The language in which claims are written, and what its terms mean on a concrete network."""
