"""Where a player goes away from the ball: a network that imitates the players of a team."""
