"""The study `team`: does the live team win matches?"""
