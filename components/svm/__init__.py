"""The mathematics that both support vector machines share, free of SimPy."""
