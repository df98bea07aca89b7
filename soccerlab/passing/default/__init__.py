"""The default planner: a race to the ball, a small network on it, and a search for the best kick."""
