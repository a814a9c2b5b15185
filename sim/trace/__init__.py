"""Traces: what a run leaves of its events."""
