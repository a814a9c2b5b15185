"""The preference machines as boxes on the engine."""
