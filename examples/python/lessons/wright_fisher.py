"""The model that the lessons on drift and selection share."""

import numpy as np

import evosim


class WrightFisher(evosim.Model):
    """Each generation is drawn from the last, with replacement, in proportion to fitness."""

    size = evosim.Param(100, min=1, max=1_000_000, help="Individuals in a generation")
    start_share = evosim.Param(0.5, min=0, max=1, live=False, help="Founders with allele A")
    advantage = evosim.Param(0.0, min=-0.99, max=10, help="A has a fitness of 1 plus this")

    has_a = evosim.Column(bool, heritable=True, help="It carries allele A")

    def start(self):
        self.add(self.size, has_a=np.arange(self.size) < round(self.start_share * self.size))

    def step(self):
        parents = np.arange(len(self))
        self.breed(self.select(1 + self.advantage * self.has_a, self.size))
        self.remove(parents)

    @evosim.statistic
    def frequency(self):
        """The share that carries A."""
        return self.has_a.mean()

    @evosim.statistic
    def heterozygosity(self):
        """The chance that two individuals, drawn at random, differ."""
        return 2 * self.frequency() * (1 - self.frequency())
