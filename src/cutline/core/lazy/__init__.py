"""Lazy frames: the engine groups rows by score, and only the groups come back."""
