"""Finding the best cutoffs for a goal, and what they will deliver on new data."""
