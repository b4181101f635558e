"""The decision as it is kept and deployed: in Python, as SQL, and in a file."""
