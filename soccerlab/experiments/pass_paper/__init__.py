"""The study `pass-paper`: does the pass paper reproduce?"""
