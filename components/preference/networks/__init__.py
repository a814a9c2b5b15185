"""The networks at the three levels of Figure 1."""
