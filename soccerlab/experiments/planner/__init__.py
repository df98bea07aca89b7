"""The study `planner`: how good are the pass model and the default planner?"""
