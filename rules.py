
import numpy as np
from components.svm.rules import Rule

class Papers(Rule):
    def change(self, lesson):
        return -lesson.rate * (lesson.credit - lesson.credit.mean())

class Momentum(Rule):
    traces = 1

    def change(self, lesson):
        velocity = lesson.traces[0]
        velocity += 0.2 * (super().change(lesson) - velocity)
        return velocity

class Scalar(Rule):
    def change(self, lesson):
        return 0.0

class Forgetful(Rule):
    def change(self, lesson):
        self.last = lesson.credit
