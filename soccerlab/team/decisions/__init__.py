"""The shipped decisions: each takes a belief and gives orders. None of them knows of the proxy."""
