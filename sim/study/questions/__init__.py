"""Questions about a run that has been: why something happened, and where two runs part."""
