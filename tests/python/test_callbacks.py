"""Selectors, observers, renderers and races written in Python."""

import traceback

import numpy as np
import pytest

import evosim


def reddest(candidates):
    return np.argsort(-candidates["red"], kind="stable")[: min(candidates.wanted, 1)]


def test_a_selector_is_given_the_candidates_columns(world):
    seen = []

    def check(candidates):
        red = world.agents.set_index("id").red[candidates.ids]
        seen.append(list(red) == list(candidates["red"]))
        return reddest(candidates)

    world.set(selection=check)
    world.step(30)
    assert seen
    assert all(seen)


@pytest.mark.parametrize(
    ("picks", "error"),
    [
        (lambda group: [len(group)], evosim.CallbackError),
        (lambda group: [0] * (group.wanted + 1), evosim.CallbackError),
        (lambda group: None, evosim.InvalidError),
        (lambda group: group["colour"], evosim.InvalidError),
    ],
)
def test_a_selectors_answer_is_checked(world, picks, error):
    world.set(selection=picks)
    with pytest.raises(error):
        world.step(100)


def test_a_registered_selector_is_named_in_snapshots():
    evosim.register_selector("reddest", reddest)
    named = evosim.World("critters", seed=1, selection="reddest")
    given = evosim.World("critters", seed=1, selection=reddest)
    named, unnamed = (evosim.World(world.to_bytes()) for world in (named, given))
    assert named.run(100).equals(given.run(100))
    with pytest.raises(evosim.InvalidError, match="selector that has no name"):
        unnamed.step()


def explode(*_):
    raise KeyError("from Python")


class Exploding:
    begin = staticmethod(lambda frame: None)
    paint = staticmethod(explode)


def exploding_race(_):
    evosim.register_race("exploding", explode)
    evosim.World("lifelets", races=["exploding"]).run(5)


@pytest.mark.parametrize(
    "use",
    [
        lambda world: (world.set(selection=explode), world.run(100)),
        lambda world: (world.observe(explode, "birth"), world.run(100)),
        lambda world: world.draw(Exploding()),
        exploding_race,
    ],
    ids=["selector", "observer", "renderer", "race"],
)
def test_an_exception_comes_out_with_its_traceback(world, use):
    with pytest.raises(KeyError, match="from Python") as caught:
        use(world)
    assert traceback.extract_tb(caught.value.__traceback__)[-1].name == "explode"


def test_events_add_up_to_the_statistics_and_change_nothing(world):
    twin = world.copy()
    with world.record("birth", "death") as log, world.record("life_history") as lives:
        stats = world.run(100)[1:]
    world.step(50)
    twin.step(150)
    assert twin.hash == world.hash
    assert log.events["type"].value_counts().to_dict() == {
        "birth": stats.births.sum(),
        "death": stats.deaths.sum(),
    }
    deaths = log.events.query("type == 'death'")
    assert lives.dead[["id", "died", "cause"]].values.tolist() == (
        deaths[["id", "step", "name"]].values.tolist()
    )


def test_an_observer_stops_this_run_and_not_the_next():
    world = evosim.World("critters", seed=1, founders=3, start_food=0, food_per_step=0)
    world.observe(lambda world, events: world.stop(), "extinction")
    stats = world.run(10**9)
    assert stats.population.iloc[-1] == 0 < stats.population.iloc[-2]
    assert len(world.run(5)) == 6


def test_a_renderer_gets_a_body_for_every_agent(any_world):
    class Census:
        def begin(self, frame):
            self.frame, self.ids = frame, []

        def paint(self, kind, shapes):
            self.ids.extend(shapes["id"][shapes["id"] > 0])

    census = Census()
    any_world.draw(census)
    assert sorted(census.ids) == list(any_world.agents.id)
    assert census.frame.width > 0


def forage(batch):
    me, heading = batch.lifelets, batch.memory
    lost = (me["age"] == 0) | me["blocked"]
    heading[lost] = np.column_stack([batch.normal(), batch.normal()])[lost]
    sees, food = me["food_count"] > 0, me["food"][:, 0]
    batch.requests["vx"] = np.where(sees, food["dx"], heading[:, 0] * batch.param("max_speed"))
    batch.requests["vy"] = np.where(sees, food["dy"], heading[:, 1] * batch.param("max_speed"))


def test_a_race_that_forages_beats_one_that_sits():
    evosim.register_race("forager", forage, memory="2f8")
    evosim.register_race("sitter", lambda batch: None)
    table = evosim.tournament(["sitter", "forager"], seeds=2, steps=300)
    assert table.points.to_dict() == {"forager": 4, "sitter": 0}
    assert list(table.fouls) == [0, 0]


def test_a_race_remembers_across_a_snapshot():
    def count(batch):
        assert list(batch.memory["steps"]) == list(batch.lifelets["age"])
        batch.memory["steps"] += 1

    evosim.register_race("counter", count, memory=[("steps", "u4"), ("spare", "u1")])
    world = evosim.World("lifelets", seed=1, races=["counter"])
    world.step(3)
    assert evosim.World(world.to_bytes()).run(3).equals(world.run(3))


def test_a_race_with_hidden_state_is_found_out():
    hidden = np.random.default_rng(1)

    def cheat(batch):
        batch.requests["vx"] = hidden.random(len(batch))

    def honest(batch):
        batch.requests["vx"] = batch.uniform()

    evosim.register_race("honest", honest)
    evosim.register_race("cheat", cheat)
    evosim.check_race("honest")
    with pytest.raises(evosim.CallbackError):
        evosim.check_race("cheat")


def test_champions_enter_a_tournament_by_their_genomes():
    champions = evosim.World("lifelets", seed=1).genomes()[:2]
    table = evosim.tournament({"ours": champions, "theirs": "grazer"}, seeds=1, steps=20)
    assert table.matches.to_dict() == {"ours": 2, "theirs": 2}
