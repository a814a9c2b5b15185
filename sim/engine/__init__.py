"""The engine: time, trains, wires and boxes, on SimPy."""
