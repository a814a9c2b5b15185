"""Scenarios of pattern recognition, read and judged alike for both support vector machines."""
