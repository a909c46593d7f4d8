"""The outcome of an audit, for people and for programs."""
