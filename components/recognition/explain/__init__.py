"""Why a decision or a weight came out as it did, by the boxes' own accounts."""
