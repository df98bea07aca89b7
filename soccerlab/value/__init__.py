"""What a position is worth to each side."""
