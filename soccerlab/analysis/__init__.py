"""Tools for a team: what happened in its matches, and what its opponents usually do."""
