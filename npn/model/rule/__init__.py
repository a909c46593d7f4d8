"""Rules as people write them: conditions on raw columns, joined by and, or, counts and points."""
