"""Lin and Vitter's training problems: nets from labelled rows alone."""
