"""The study `report`: does the report find a planted flaw, and do its findings repeat?"""
