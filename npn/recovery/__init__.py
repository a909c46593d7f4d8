"""From a black box over raw columns to the rule that it follows."""
