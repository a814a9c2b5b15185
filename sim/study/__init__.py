"""Studies: scenarios, runs and their folders."""
