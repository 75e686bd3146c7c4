"""Genomes, brains, selectors, pools and measures, with no world."""

import copy
import pickle

import numpy as np
import pytest

import evosim
from evosim import Brain, Brains, Genome, Pool, Selector

GENOMES = {
    "bits": Genome.bits(70).randomize(seed=1),
    "reals": Genome.reals([1, 2, 3], [0, 1, 2], 4).mutate(seed=1, adaptation=0.2),
    "graph": Genome.minimal(2, 1).mutate(seed=1, add_neuron=1, activations=["relu"]),
}


def thaw(thing):
    return pickle.loads(pickle.dumps(thing))


def ones(genome):
    return genome.loci.sum()


@pytest.mark.parametrize("kind", GENOMES)
def test_a_genome_survives_pickles_and_files(kind, tmp_path):
    genome = GENOMES[kind]
    genome.save(tmp_path / "one.json")
    evosim.save_genomes([genome, genome], tmp_path / "two.json")
    twins = [thaw(genome), copy.copy(genome), Genome.load(tmp_path / "one.json")]
    assert {*twins, *evosim.load_genomes(tmp_path / "two.json")} == {genome}
    assert genome.kind == kind
    assert kind in repr(genome)


@pytest.mark.parametrize("genome", GENOMES.values(), ids=GENOMES)
def test_variation_follows_its_seed_and_leaves_the_parent(genome):
    before = genome.to_json()
    child = genome.mutate(seed=5, rate=0.9)
    assert child == genome.mutate(seed=5, rate=0.9) != genome.mutate(seed=6, rate=0.9)
    assert genome.distance(child) > 0
    assert genome.to_json() == before


def test_a_child_has_each_locus_from_one_parent():
    child = Genome.bits("0" * 64).cross(Genome.bits("01" * 32), seed=1).loci
    assert child[::2].sum() == 0 < child[1::2].sum() < 32


def test_genomes_show_their_parts():
    assert Genome.bits("0110").field(1, 3) == 6
    assert GENOMES["reals"].bounds.tolist() == [[0, 4], [1, 4], [2, 4]]
    assert min(GENOMES["reals"].mutability) > 0
    assert list(GENOMES["graph"].neurons.activation[2:]) == ["sigmoid", "relu"]
    with pytest.raises(ValueError, match="unknown setting 'rat'"):
        GENOMES["bits"].mutate(rat=1)


def test_a_dense_brain_multiplies_as_numpy_does():
    random = np.random.default_rng(1)
    first, second, inputs = (random.normal(size=shape) for shape in [(4, 4), (2, 5), (6, 3)])
    brain = Brain.dense([3, 4, 2], [*first.flat, *second.flat], hidden="relu")
    hidden = np.maximum(inputs @ first[:, :-1].T + first[:, -1], 0)
    np.testing.assert_allclose(brain(inputs), hidden @ second[:, :-1].T + second[:, -1], atol=1e-5)
    np.testing.assert_allclose(brain.neurons.signal[:3], inputs[-1], rtol=1e-6)
    assert np.array_equal(thaw(brain)(inputs), brain(inputs))
    assert brain.to_dot().startswith("digraph")


def test_a_recurrent_brain_remembers_until_it_is_reset(tmp_path):
    adder = Brain(Genome.graph(1, 1, [(1, "linear", 0)], [(0, 1, 1), (1, 1, 1, True)]))
    assert adder([[1], [2]]).tolist() == [[1], [3]]
    assert copy.copy(adder)([4]) == 7
    adder.reset()
    adder.save(tmp_path / "brain.json")
    assert adder([4]) == Brain.load(tmp_path / "brain.json")([4]) == 4


def test_roulette_picks_in_proportion_to_score():
    draws, chance = 20_000, 0.75
    picks = Selector("roulette").pick([1, 3, 0], draws, seed=1)
    assert abs(np.mean(picks == 1) - chance) < 4 * np.sqrt(chance * (1 - chance) / draws)
    assert 2 not in picks
    assert sorted(thaw(Selector("rank")).pick([1, 3, 0], 3, repeats=False)) == [0, 1, 2]


def test_a_pool_climbs_only_with_selection():
    def final_mean(selection):
        pool = Pool(Genome.bits(40), seed=1, population=30, elites=0, selection=selection)
        return pool.evolve(ones, 25)["mean"].iloc[-1]

    assert final_mean("tournament:3") > 34
    assert final_mean(lambda group: group.random.integers(len(group), size=group.wanted)) < 28


@pytest.mark.parametrize("duplicate", [thaw, copy.deepcopy])
def test_a_duplicate_pool_waits_for_the_same_scores(duplicate):
    def best_only(group):
        return [group.scores.argmax()] * group.wanted

    pool = Pool(Genome.bits(20), seed=1, population=8, selection=best_only, mutation={"rate": 0.2})
    asked = pool.ask()
    twin = duplicate(pool)
    for each in (pool, twin):
        each.tell(asked, [ones(member.genome) for member in asked])
    assert pool.evolve(ones, 3).equals(twin.evolve(ones, 3))
    assert pool.best == twin.best


def test_a_pool_is_saved_and_refuses_wrong_scores(tmp_path):
    pool = Pool(Genome.reals([0.5]), seed=1, population=6, steady=True)
    asked = pool.ask(2)
    for scores in ([1], [1, np.nan]):
        with pytest.raises(evosim.InvalidError):
            pool.tell(asked, scores)
    pool.tell(asked, [1, 2])
    pool.save(tmp_path / "pool.evo")
    assert Pool.load(tmp_path / "pool.evo").to_frame().equals(pool.to_frame())
    assert "best score 2" in repr(pool)


def test_a_selector_cannot_use_its_own_pool():
    pool = Pool(Genome.bits(4), population=4, selection=lambda _: pool.ask())
    with pytest.raises(evosim.BusyError):
        pool.evolve(ones, 2)


def test_measures_of_a_set():
    genomes = [Genome.bits(text) for text in ("000", "010", "011", "011")]
    assert evosim.loci(genomes).sum(axis=0).tolist() == [0, 3, 2]
    assert list(evosim.frequencies(genomes).heterozygosity) == [0, 0.375, 0.5]
    assert evosim.diversity(genomes) == pytest.approx((3, 3, 2, 0.875 / 3, 7 / 6))
    with pytest.raises(ValueError, match="genome"):
        evosim.diversity([*genomes, Genome.bits(4)])


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: GENOMES["bits"].mutate(spread=1), "'spread' for bits"),
        (lambda: Pool(GENOMES["reals"], mutation={"add_link": 1}), "'add_link' for reals"),
        (lambda: Pool(GENOMES["bits"], patience=3), "only among 2 or more species"),
        (lambda: Pool(GENOMES["bits"], elites=3, steady=True, noisy=True), "has none"),
        (lambda: GENOMES["reals"].field(0, 1), "only bits have fields"),
        (lambda: setattr(Pool(GENOMES["bits"]), "population", 3), "population"),
        (lambda: setattr(Selector("rank"), "rule", "uniform"), "rule"),
    ],
)
def test_a_setting_that_would_do_nothing_is_refused(use, message):
    with pytest.raises((evosim.InvalidError, AttributeError), match=message):
        use()


def test_many_brains_give_what_each_does_alone():
    pool = Pool(Genome.minimal(3, 2), seed=1, population=20, mutation={"recurrent": True})
    pool.evolve(lambda genome: genome.links["recurrent"].sum(), 5)
    alone = [Brain(member.genome) for member in pool.members]
    assert any(brain.links["recurrent"].any() for brain in alone)
    together = Brains(alone)
    inputs = np.random.default_rng(1).normal(size=(20, 4, 3))
    assert (together(inputs[0]) == [brain(inputs[0]) for brain in alone]).all()
    together.reset(np.arange(20) < 5)
    for brain in alone[:5]:
        brain.reset()
    for rows in (inputs, inputs[:, 0]):
        expected = [brain(own) for brain, own in zip(alone, rows, strict=True)]
        assert (together.each(rows) == expected).all()
    together.reset()
    assert (thaw(together)(inputs[0]) == together(inputs[0])).all()
    for wrong in (inputs[1:], inputs[..., 1:], inputs[:, 0, 0]):
        with pytest.raises(evosim.InvalidError):
            together.each(wrong)
    with pytest.raises(evosim.InvalidError, match="must share"):
        Brains([Genome.minimal(3, 2), Genome.minimal(2, 2)])


def test_a_search_ends_in_the_generation_that_meets_its_condition():
    whole = Pool(GENOMES["bits"], seed=1, population=10).evolve(ones, 20)
    goal = whole["best"].max()
    found = Pool(GENOMES["bits"], seed=1, population=10).evolve(
        ones, until=lambda pool: pool.best.score >= goal
    )
    assert 1 < len(found) < 20
    assert found.equals(whole[: whole["best"].idxmax() + 1])


@pytest.mark.parametrize(("executor", "steady"), [("threads", True), ("processes", False)])
def test_a_search_has_one_history_on_any_executor(executor, steady):
    here, there = (Pool(GENOMES["bits"], seed=1, population=10, steady=steady) for _ in range(2))
    history = there.evolve(ones, 4, executor=executor, workers=2)
    assert history.equals(here.evolve(ones, 4))
    assert there.members == here.members


def test_a_failure_on_a_worker_keeps_the_scores_that_were_finished():
    pool, twin = (Pool(GENOMES["bits"], seed=1, population=10) for _ in range(2))
    scores = iter(range(4))

    def tiring(genome):
        return ones(genome) + 0 * next(scores)

    with pytest.raises(evosim.CallbackError, match=r"member 5 failed(?s:.*)StopIteration"):
        pool.evolve(tiring, 3, executor="threads", workers=1)
    assert pool.evaluations == 4
    assert pool.evolve(ones, 3).equals(twin.evolve(ones, 3))
