"""The numbers that the plots draw."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import PIL.Image
import pytest

import evosim
from evosim import plot


@pytest.fixture(autouse=True)
def no_window():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def runs_of(values, **columns):
    return pd.DataFrame({**columns, "replicate": range(len(values)), "step": 0, "y": values})


@pytest.mark.parametrize(
    ("band", "low", "high"),
    # Student's t for 2 degrees of freedom is 4.3027.
    [("ci", 4 - 4.3027 * 2 / 3**0.5, 4 + 4.3027 * 2 / 3**0.5), ("sd", 2, 6), ("range", 2, 6)],
)
def test_a_band_leaves_out_what_is_not_a_number(band, low, high):
    row = plot.bands(runs_of([12, 14, np.nan, 16]), "y", band=band).iloc[0]
    assert (row[["mean", "low", "high"]] - 10).tolist() == pytest.approx([4, low, high], 1e-4)
    assert row["count"] == 3


@pytest.mark.parametrize("band", ["ci", "sd"])
def test_a_band_stops_where_its_quantity_does(band):
    def ends(*values):
        ax = plot.stats(
            pd.concat([runs_of(values), runs_of(values).assign(step=1)]), "y", band=band
        )
        heights = ax.collections[0].get_paths()[0].vertices[:, 1]
        return heights.min(), heights.max()

    assert ends(0, 0, 150)[0] == ends(0.0, 0.0, -150.0)[1] == 0
    assert ends(0.0, 0.1, 1.0)[0] == 0
    assert ends(0.0, 0.9, 1.0)[1] == 1
    assert ends(0, 1, 1)[1] > 1  # a count
    assert ends(-1.0, 0.0, 150.0)[0] < -1


def test_a_band_counts_runs_and_not_their_rows():
    runs = pd.DataFrame({"rate": 0.1, "replicate": [0, 0, 1, 1], "y": [1, 3, 5, 7]})
    row = plot.bands(runs, "y", x="rate", band="range").iloc[0]
    assert row[["mean", "low", "high", "count"]].tolist() == [4, 2, 6, 2]


def test_each_treatment_gets_its_line_band_and_name():
    runs = evosim.sweep("critters", {"max_age": [9, 200]}, replicates=3, steps=20, every=2, seed=1)
    ax = plot.stats(runs, "energy_mean", labels={"max_age": "Life (steps)"})
    means = runs.groupby(["max_age", "step"])["energy_mean"].mean()
    for line, age in zip(ax.lines, [9, 200], strict=True):
        np.testing.assert_allclose(line.get_ydata(), means[age])
    assert len(ax.collections) == 2
    assert ax.lines[0].get_linestyle() != ax.lines[1].get_linestyle()
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["9", "200"]
    assert ax.get_legend().get_title().get_text() == "Life (steps)"
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Time (steps)", "Mean energy")


def test_a_treatments_name_stays_text():
    names = [r"$\nonsense{$", "_control"]
    ax = plot.stats(runs_of([1, 2], treatment=names), "y")
    ax.figure.draw_without_rendering()
    assert len(ax.get_legend().get_texts()) == 2


def test_a_wrong_column_gets_a_suggestion(world):
    with pytest.raises(evosim.InvalidError, match="did you mean 'population'"):
        plot.stats(world.run(1), "populaton")
    with pytest.raises(evosim.InvalidError, match="not a number"):
        plot.trait(evosim.census(world, 1), "heading")
    with pytest.raises(evosim.InvalidError, match="no rows"):
        plot.muller(evosim.census(evosim.World("critters", founders=0), 1))


def test_a_census_does_not_change_the_run(world):
    twin = world.copy()
    census = evosim.census(world, 25, every=10, columns=["energy"])
    twin.step(25)
    assert world.hash == twin.hash
    assert list(census) == ["step", "id", "founder", "energy"]
    assert census["step"].unique().tolist() == [200, 210, 220, 225]
    assert census.query("step == 225")["energy"].tolist() == twin.agents["energy"].tolist()


def test_a_census_finds_ancestors_across_the_generations_between_its_samples():
    world, twin = (
        evosim.World("critters", seed=1, lineage=lineage, food_per_step=5, max_age=30)
        for lineage in ("full", "off")
    )
    every_step = evosim.census(twin, 120, columns=["parent"])
    parents = dict(zip(every_step["id"], every_step["parent"], strict=True))
    census = evosim.census(world, 120, every=60, columns=[])
    earlier, gaps = set(census.query("step == 60")["id"]), []
    for agent, ancestor in census.query("step == 120")[["id", "ancestor"]].values:
        gaps.append(0)
        while agent not in earlier:
            agent, gaps[-1] = parents[agent], gaps[-1] + 1
        assert ancestor == agent
    assert max(gaps) > 2


def test_a_trait_is_shaded_by_its_share_of_the_living():
    census = pd.DataFrame({"step": [0, 0, 0, 0, 5], "legs": [2, 4, 4, 4, 3]})
    ax = plot.trait(census, "legs")
    assert ax.collections[0].get_array().tolist() == [[25, 0], [0, 100], [75, 0]]
    assert ax.lines[0].get_ydata().tolist() == [4, 3]


# Founder 1 has two children, of which 3 takes over, and founder 2's line ends.
FAMILY = pd.DataFrame(
    [(0, 1, 0), (0, 2, 0), (1, 3, 1), (1, 4, 1), (1, 5, 2), (2, 6, 3), (2, 7, 3), (2, 8, 3)],
    columns=["step", "id", "ancestor"],
)


def test_clades_nest_where_a_line_forks():
    table = plot.clades(FAMILY, threshold=0.3).query("count > 0")
    assert table.values.tolist() == [
        *([0, 1, 0, 1], [0, 2, 0, 1]),
        *([1, 2, 0, 1], [1, 3, 1, 1], [1, 4, 1, 1]),
        *([2, 5, 3, 1], [2, 6, 3, 1], [2, 7, 3, 1]),
    ]
    few = plot.clades(FAMILY, threshold=0.6).query("count > 0")
    assert few.values.tolist() == [
        [0, 0, 0, 1],
        [0, 1, 0, 1],
        [1, 0, 0, 1],
        [1, 1, 0, 2],
        [2, 1, 0, 3],
    ]


def test_a_muller_plot_draws_each_clade_inside_its_parent():
    bands = plot.muller(FAMILY, threshold=0.3, relative=False).collections

    def at_step_1(clade):
        points = bands[clade].get_paths()[0].vertices
        return sorted(set(points[points[:, 0] == 1, 1]))

    assert [at_step_1(clade) for clade in range(5)] == [[0, 3], [0, 2], [2, 3], [0, 1], [1, 2]]


def test_a_muller_plot_of_groups_pools_the_rare():
    census = pd.DataFrame({"step": 0, "kind": ["a"] * 6 + ["b"] * 3 + ["c"]})
    ax = plot.muller(pd.concat([census, census.assign(step=1)]), by="kind", threshold=0.2)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["b", "a", "other"]
    assert [band.get_paths()[0].vertices[:, 1].max() for band in ax.collections] == [100, 70, 100]


def test_a_parent_stands_between_its_children():
    table = pd.DataFrame(
        {"id": [1, 2, 3], "ancestor_list": ["[none]", "[1]", "[1,2]"], "origin_time": [0, 4, 7]}
    )
    branches = plot.tree(table).collections[0].get_segments()
    assert [branch.tolist() for branch in branches[:2]] == [
        [[0, 0.5], [0, 0], [7, 0]],
        [[0, 0.5], [0, 1], [4, 1]],
    ]


def test_a_deep_or_wide_tree_is_drawn(world):
    ids = np.arange(1, 3000)
    chain = pd.DataFrame({"id": ids, "ancestor_list": ids - 1, "origin_time": ids})
    assert len(plot.tree(chain).collections[0].get_segments()) == len(ids)
    assert len(plot.tree(world, colour="generation", tips=5).collections[1].get_offsets()) == 5


def test_a_tree_is_coloured_by_a_trait_or_a_group():
    world = evosim.World("ecosystem", seed=1, abundance=0.02, lineage_traits=["weight", "species"])
    assert plot.tree(world, "weight").figure.axes[1].get_ylabel() == "Weight"
    legend = plot.tree(world, "species").get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["clover", "hare", "fox"]
    with pytest.raises(evosim.InvalidError, match=r"lineage_traits=\['height'\]"):
        plot.tree(world, "height")


def test_a_brain_shows_the_sign_and_size_of_each_weight():
    links = [(0, 2, 2.0), (1, 2, -1.0), (1, 3, 0.0), (2, 2, 1.0, True)]
    genome = evosim.Genome.graph(2, 2, [(2, "tanh", 0), (3, "tanh", 0)], links)
    ax = plot.brain(genome, inputs=["a", "b"])
    lines = ax.collections[0]
    assert len(lines.get_segments()) == 2
    assert lines.get_linewidths()[0] > lines.get_linewidths()[1]
    assert (lines.get_colors()[0] != lines.get_colors()[1]).any()
    assert len(ax.patches) == 1
    assert [text.get_text() for text in ax.texts] == ["a", "b", "O0", "O1"]
    with pytest.raises(evosim.InvalidError, match="2 outputs, but there are 1 names"):
        plot.brain(genome, outputs=["x"])


def test_an_animation_runs_the_world_once_however_often_it_is_saved(world, tmp_path):
    film = plot.animation(world, 5, every=2)
    for name in ("a.gif", "b.gif"):
        film.save(tmp_path / name, writer="pillow", dpi=30)
    with PIL.Image.open(tmp_path / "b.gif") as image:
        assert image.n_frames == 4
    assert world.time == 205


def test_caption_says_how_few_runs_a_mean_may_rest_on():
    runs = evosim.sweep("critters", {"max_age": [9, 200]}, replicates=3, steps=4, every=2, seed=1)
    fewer = runs[(runs["max_age"] == 200) | (runs["replicate"] > 0)]
    assert plot.stats(runs, "population").get_title("right").startswith("Mean of 3 runs")
    assert plot.stats(fewer, "population").get_title("right").startswith("Mean of 2 to 3 runs")


def test_quantiles_make_a_band_about_the_median():
    runs = pd.concat([runs_of([0, 1, 2, 3, 94]).assign(step=step) for step in (0, 1)])
    ax = plot.stats(runs, "y", band=(0.25, 0.75))
    assert ax.lines[0].get_ydata().tolist() == [2, 2]
    assert set(ax.collections[0].get_paths()[0].vertices[:, 1]) == {1, 3}
    assert ax.get_title("right") == "Median of 5 runs, 25% to 75%"
    with pytest.raises(evosim.InvalidError, match="two quantiles"):
        plot.stats(runs, "y", band=(10, 90))


@pytest.fixture(scope="module")
def crossed():
    grid = {"max_age": [9, 200], "food_energy": [10, 40]}
    return evosim.sweep("critters", grid, replicates=3, steps=20, every=5, seed=1)


def test_single_runs_take_the_colour_of_their_treatment(crossed):
    lines = plot.stats(crossed, by="max_age", single_runs=True).lines
    drawn = {(line.get_color(), *line.get_ydata()) for line in lines if line.get_alpha()}
    each = crossed.groupby(["max_age", "food_energy", "replicate"])["population"]
    assert drawn == {(plot.COLOURS[key[0] == 200], *values) for key, values in each}


def test_facets_keep_each_lines_colour_and_each_statistics_scale(crossed):
    runs = crossed.query("not (max_age == 200 and food_energy == 10)")
    figure = plot.facets(runs, ["population", "food"], panel="max_age")
    assert [ax.get_title() for ax in figure.axes] == ["Max age: 9", "Max age: 200"] * 2
    first, second, third, fourth = figure.axes
    assert first.get_ylim() == second.get_ylim() != third.get_ylim() == fourth.get_ylim()
    (line,) = fourth.lines
    assert line.get_color() == third.lines[1].get_color() != third.lines[0].get_color()
    expected = runs.query("max_age == 200").groupby("step")["food"].mean()
    assert line.get_ydata() == pytest.approx(expected)
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["10", "40"]


def test_a_census_gives_each_groups_numbers_and_spread():
    kinds = pd.Categorical(["hare", "hare", "fox", "hare"], ["fox", "hare", "lynx"])
    census = pd.DataFrame({"step": [0, 0, 0, 1], "id": 1, "founder": 1, "kind": kinds})
    lines = plot.stats(census, by="kind").lines
    assert [line.get_ydata().tolist() for line in lines] == [[2, 1], [1, 0]]
    ax = plot.stats(census.assign(size=[1, 3, 7, 5]), "size", by="kind", band=(0, 1))
    assert [line.get_ydata().tolist() for line in ax.lines] == [[2, 5], [7]]
    assert "1 to 2 agents" in ax.get_title("right")
