"""The live page: `neurosvm view`, and its server."""
