"""Wolves eat sheep, sheep eat grass, and both evolve how readily they breed."""

import evosim


class WolfSheep(evosim.Model):
    land = evosim.Grid(150, 150, wrap=True, diagonals=True)
    grass = evosim.Layer(land, "uint8", max=30, grow=1)
    flock, pack = evosim.Param(3600, live=False), evosim.Param(900, live=False)
    sheep, wolf = evosim.Kind(flock), evosim.Kind(pack)
    energy = evosim.Column()
    fecundity = evosim.Gene(0, 1, chance=1, size=0.005)

    @evosim.rule(on="land")
    def sow(self, cell):
        cell.grass = min(30, self.random.integers(1, 61))

    @evosim.rule(on="founder")
    def endow(self, me):
        me.energy = self.random.uniform(0, 8 if me.kind == "sheep" else 40)
        me.fecundity = 0.04 if me.kind == "sheep" else 0.05

    @evosim.rule
    def roam(self, me):
        me.turn(self.random.integers(8))
        me.forward(1)
        me.energy -= 1

    @evosim.rule
    def reach(self, me):
        if me.kind == "wolf":
            me.claim(max(me.in_cell("sheep"), key=me.lot))
        elif me.here(self.grass) == 30:
            me.claim(me.cell())

    @evosim.rule
    def live(self, me):
        me.energy += 20 if me.won() else 4 if me.won_cell() else 0
        if me.won_cell():
            me.put(self.grass, 0)
        if me.taken() or me.energy < 0:
            me.die("eaten" if me.taken() else "starved")
        elif self.random.random() < me.fecundity:
            me.energy /= 2
            me.breed(energy=me.energy)


if __name__ == "__main__":
    stats = evosim.World(WolfSheep, seed=1).run(2000, every=5)
    ax = evosim.plot.stats(stats, ["sheep_count", "wolf_count"], labels={"value": "Animals"})
    ax.set_yscale("log")
    ax.figure.savefig("wolf_sheep.png", dpi=150)
