"""Functions that draw on a Matplotlib `ax`. They compute nothing."""
