"""The one model, and the networks and rules in which people write it."""
