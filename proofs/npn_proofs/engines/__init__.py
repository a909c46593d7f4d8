"""The ways to check a claim. Each does one piece of work, and says what it found as an outcome."""
