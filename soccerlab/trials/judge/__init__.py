"""The built-in simulator, which plays one kick out."""
