"""A policy in a JSON file: its format, and writing that loses nothing."""
