"""Preferences, the neural codes that they are read from, and their machines (sections 2 and 3)."""
