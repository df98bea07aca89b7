"""The study `value`: does position value tell that a goal is coming?"""
