"""Scores from scikit-learn models, and classifiers with a threshold built in."""
