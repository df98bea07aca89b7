"""What the judge and the drill add to the rules of play, which are in world/rules.py."""

LONGEST_TRIAL = 50  # cycles
