"""The simulator behind the interface of scikit-learn."""
