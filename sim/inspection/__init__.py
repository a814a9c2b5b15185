"""Windows, causes, differences and exports of a run."""
