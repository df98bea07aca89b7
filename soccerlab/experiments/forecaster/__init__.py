"""The study `forecaster`: how good is the default forecaster?"""
