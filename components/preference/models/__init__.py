"""The scenarios that preference machines run, and how they are judged."""
