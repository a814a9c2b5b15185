"""From a file to a checked plan: keys, overrides, phases, expectations and model families."""
