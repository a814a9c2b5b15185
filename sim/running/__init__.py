"""Moving a plan through time, and the folder and checkpoints that it leaves."""
