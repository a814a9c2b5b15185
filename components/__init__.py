"""The models of the three papers, as boxes for the simulator."""
