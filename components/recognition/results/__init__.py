"""What a run came to: its answers and metrics, their summary, and what to warn of."""
