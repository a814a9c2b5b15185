"""Puts the papers' claims to the test, and writes docs/claims.md: `python -m tests.claims`.

A claim has a scenario in scenarios/claims/, and its words and criteria in criteria/.
"""
