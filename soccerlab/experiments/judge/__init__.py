"""The study `judge`: how well does the judge agree with the real server?"""
