"""The thalamocortical burst machine (Jändel 2009, Figure 1)."""
