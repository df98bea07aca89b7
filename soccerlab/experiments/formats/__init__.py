"""The study `formats`: how well do the readers derive what a log's format lacks?"""
