"""A rule as SQL, in each dialect."""
