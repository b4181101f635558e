"""A sample period by period: its baseline, and when and how it changed."""
