"""The study `sppm`: does the SPPM paper reproduce?"""
