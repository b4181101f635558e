"""A policy on new scores: whether it still does its job, and the same policy chosen again."""
