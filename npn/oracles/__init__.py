"""Black boxes, and the checked, cached and counted way in which the learner asks them."""
