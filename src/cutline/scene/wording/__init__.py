"""The user's own names, and the sentences that are made of them."""
