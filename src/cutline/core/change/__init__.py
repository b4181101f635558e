"""Is one rule better than another on the same rows?"""
