"""The sleeping queuing machine in plain SimPy: one event for each presentation on each wire.

It is given its kernel matrix, and keeps no trace and no bias.
Usage: plain_simpy.py TABLE.csv CYCLES NU GAMMA. Prints the seconds per cycle and α'Qα.
"""

import sys
import time

import numpy as np
import simpy

CYCLE, DELAY = 100_000_000, 1_000


class Wire:
    def __init__(self, env, receive):
        self.env, self.store = env, simpy.Store(env)
        env.process(self.listen(receive))

    def send(self, *message):
        self.env.timeout(DELAY, message).callbacks.append(self.arrive)

    def arrive(self, timeout):
        self.store.put(timeout.value)

    def listen(self, receive):
        while True:
            receive(*(yield self.store.get()))


class Machine:
    def __init__(self, gram, y, nu, cycles):
        self.gram, self.y, self.nu, self.cycles = gram, y, nu, cycles
        self.env, self.random = simpy.Environment(), np.random.default_rng(0)
        self.alpha, self.activation = np.zeros(len(y)), np.zeros(len(y))
        self.trapped = self.locked = self.summed_until = 0
        self.rate = self.integral = 0.0
        self.showing, self.levels = {1: 0, -1: 0}, {1: 0.0, -1: 0.0}
        self.to_switch = Wire(self.env, self.showing.__setitem__)
        self.to_integrator = Wire(self.env, self.integrate)
        for valence in 1, -1:
            self.env.process(self.queue(valence))
        self.env.process(self.dream())

    def queue(self, valence):
        env, own = self.env, np.flatnonzero(self.y == valence)

        def learn(pattern, feedback):
            self.activation[pattern] -= self.rate * valence * feedback

        def kernel(pattern):
            value = self.gram[self.trapped, pattern]
            self.to_integrator.send(valence, value)
            to_memory.send(pattern, self.y[self.trapped] * value)

        to_memory, to_kernel, threshold = Wire(env, learn), Wire(env, kernel), 0.0
        for cycle in range(self.cycles):
            yield env.timeout(cycle * CYCLE - env.now)
            self.alpha[own], threshold = self.weights(self.activation[own], threshold)
            order = own[np.argsort(-self.alpha[own])]
            times = (self.alpha[order] * (CYCLE - 4 * DELAY) * 2 / self.nu).astype(int)
            for pattern, endurance in zip(order.tolist(), times.tolist(), strict=True):
                to_kernel.send(pattern)
                if endurance:
                    self.to_switch.send(valence, pattern)
                    yield env.timeout(endurance)

    def weights(self, activation, threshold):
        cap = 1 / len(self.y)
        low, high = activation.min() - cap, activation.max()
        for _ in range(60):
            if not low < threshold < high:
                threshold = (low + high) / 2
            alpha = (activation - threshold).clip(0, cap)
            excess = alpha.sum() - self.nu / 2
            if abs(excess) < 1e-12:
                break
            low, high = (threshold, high) if excess > 0 else (low, threshold)
            threshold += excess / max(np.count_nonzero((alpha > 0) & (alpha < cap)), 1e-9)
        return alpha, threshold

    def dream(self):
        for cycle in range(self.cycles):
            yield self.env.timeout(cycle * CYCLE - self.env.now)
            self.trapped, self.integral = self.locked, 0.0
            self.rate = 0.2 / len(self.y) / (1 + cycle / 1000)
            yield self.env.timeout(int(self.random.integers(2 * DELAY, CYCLE)))
            self.locked = self.showing[1 if self.random.random() < 0.5 else -1]

    def integrate(self, valence, value):
        now = self.env.now
        self.integral += (self.levels[1] - self.levels[-1]) * (now - self.summed_until)
        self.levels[valence], self.summed_until = value, now


if __name__ == "__main__":
    cycles, nu, gamma = int(sys.argv[2]), float(sys.argv[3]), float(sys.argv[4])
    table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
    x, y = table[:, :-1], table[:, -1]
    norms = (x**2).sum(axis=1)
    machine = Machine(np.exp(gamma * (2 * x @ x.T - norms - norms[:, None])), y, nu, cycles)
    began = time.perf_counter()
    machine.env.run()
    each = (time.perf_counter() - began) / cycles
    signed = machine.alpha * y
    print(f"{each:.4e} {signed @ machine.gram @ signed:.6e}")
