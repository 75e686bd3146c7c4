"""Nowak and May's spatial prisoner's dilemma: cooperators survive by keeping together.

Each player meets its eight neighbours and itself, and then copies whichever of them did best.
"""

import os

import evosim


class Dilemma(evosim.Model):
    board = evosim.Grid(100, 100, wrap=True)
    b = evosim.Param(1.85, help="What a defector gets from a cooperator, who gives others 1")
    cooperator = evosim.Kind("width * height", colour=0x4F9DFF)
    defector = evosim.Kind()
    payoff = evosim.Column()

    @evosim.rule(on="founder")
    def sit(self, me):
        me.go(me.id - 1)  # Ids count from 1, and cells from 0.
        me.kind = "cooperator" if self.random.random() < 0.9 else "defector"

    @evosim.rule
    def play(self, me):
        friends = me.count(1.5, "cooperator")
        me.payoff = friends + 1 if me.kind == "cooperator" else friends * self.b

    @evosim.rule
    def imitate(self, me):
        best = max(me.near(1.5), key=lambda other: other.payoff)
        if best.payoff > me.payoff:
            me.kind = best.kind


if __name__ == "__main__":
    world = evosim.World(Dilemma, seed=1)
    stats = world.run(20 if "EVOSIM_QUICK" in os.environ else 200)
    figure, (board, share) = evosim.plot.panels(1, 2)
    board.imshow(world.render(600, 600))
    board.set(xlabel="Cooperators are blue", ylabel="The board", xticks=[], yticks=[])
    stats["share"] = stats["cooperator_count"] / stats["population"]
    evosim.plot.stats(stats, "share", labels={"share": "Share of cooperators"}, ax=share)
    share.axhline(0.318, color="grey", ls="--")  # Nowak and May's value for b from 1.8 to 2
    figure.savefig("dilemma.png", dpi=150)
