"""Wirings: the graph that decides who hears whom."""
