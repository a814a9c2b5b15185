"""The papers' claims: their criteria, the runs that test them, and the verdicts."""
