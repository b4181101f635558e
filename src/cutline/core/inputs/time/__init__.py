"""Dates in whatever form they come, and the periods that they make."""
