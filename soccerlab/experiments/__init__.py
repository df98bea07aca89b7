"""The papers' protocols and our own scores, returned as DataFrames."""
