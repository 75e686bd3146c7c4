"""Foragers start with random brains, and evolve to steer towards food."""

import os

import evosim


def direction(other):
    """Where another lies, and how near it is. For nobody, all three are 0."""
    far = other.distance or 1
    return other.ahead / far, other.left / far, 1 - other.distance / 8 if other else 0


class Foragers(evosim.Model):
    land = evosim.Plane(100, 100, wrap=True)
    forager = evosim.Kind(300)
    food = evosim.Kind(arrivals=20, brain=False, colour=0x5FD068)
    energy = evosim.Column(initial=50)
    aim = evosim.Column(help="The cosine of the angle to the nearest food")
    brain = evosim.Network(
        {"food": 3, "rival": 3}, ["turn", "go"], hidden=6, limit=5, spread=1, size=0.5
    )

    @evosim.rule(kind=forager)
    def seek(self, me):
        food = me.nearest(8, self.food)
        act = me.think(food=direction(food), rival=direction(me.nearest(8, self.forager)))
        me.aim = direction(food)[0]
        if food.distance < 1:
            me.claim(food)
        me.turn(act.turn)
        me.forward((act.go + 1) / 2)
        me.energy -= 0.5 + 0.5 * me.speed

    @evosim.rule
    def digest(self, me):
        me.energy += 20 if me.won() else 0
        if me.taken():
            me.die("eaten")
        elif me.energy <= 0:
            me.die("starved")
        elif me.energy > 100:
            me.energy /= 2
            me.breed(energy=me.energy)

    @evosim.statistic
    def aim_mean(self):
        return self.aim[self.kind == "forager"].mean()


if __name__ == "__main__":
    replicates, steps = (2, 100) if "EVOSIM_QUICK" in os.environ else (6, 3000)
    treatments = {"Seeing": {}, "Blind to food": {"blind": "food"}}
    runs = evosim.sweep(
        Foragers, treatments=treatments, replicates=replicates, steps=steps, every=50, seed=1
    )
    figure, (aim, left) = evosim.plot.panels(1, 2)
    evosim.plot.stats(runs, "aim_mean", labels={"aim_mean": "Aim at food (cosine)"}, ax=aim)
    evosim.plot.stats(runs, "food_count", labels={"food_count": "Food left uneaten"}, ax=left)
    figure.savefig("foragers.png", dpi=150)
