"""Playing on a map: what to draw, what can be done by pointing, and what has happened."""
