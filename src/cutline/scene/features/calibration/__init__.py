"""Whether probabilities are true: the reliability plot, repairs, and the back-test."""
