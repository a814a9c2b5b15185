from .estimator.classifier import NeuralSVC as NeuralSVC
