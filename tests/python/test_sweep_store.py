"""The folder in which a sweep keeps its runs."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
from pandas.testing import assert_frame_equal

import evosim

DESIGN = {"grid": {"max_age": [50, 100]}, "replicates": 2, "steps": 20, "every": 10, "seed": 1}


def sweep(out, source="critters", **changes):
    return evosim.sweep(source, out=out, executor="serial", **DESIGN | changes)


def files(folder):
    """A file that is written again has another inode, since it arrives by renaming."""
    return {path: path.stat().st_ino for path in folder.glob("runs/*/*")}


def test_stored_runs_equal_fresh_ones(tmp_path):
    fresh = sweep(None)
    assert_frame_equal(sweep(tmp_path), fresh, check_exact=True)
    before = files(tmp_path)
    assert_frame_equal(sweep(tmp_path, seed=None, threads=2), fresh, check_exact=True)
    assert_frame_equal(evosim.load_sweep(tmp_path), fresh, check_exact=True)
    assert files(tmp_path) == before


def test_a_rerun_does_only_the_new_replicates_and_treatments(tmp_path):
    sweep(tmp_path)
    before = files(tmp_path)
    more = {"grid": {"max_age": [25, 100.0, 50]}, "replicates": 3}
    assert_frame_equal(sweep(tmp_path, **more), sweep(None, **more))
    assert before.items() < files(tmp_path).items()
    assert len(list(tmp_path.glob("runs/*"))) == 9
    assert sweep(tmp_path)["seed"].nunique() == 2
    assert len(evosim.load_sweep(tmp_path)) == 9 * 3


def test_each_file_says_how_to_repeat_its_run(tmp_path):
    sweep(tmp_path, founders=60)
    for path in tmp_path.glob("runs/*/table.parquet"):
        record = json.loads(pq.read_schema(path).metadata[b"evosim"])
        world = evosim.World(record["world"], seed=record["seed"], **record["params"])
        assert_frame_equal(pd.read_parquet(path), world.run(record["step"], every=10))
        assert world.hash == record["hash"]
    assert record["evosim"] == evosim.__version__


def test_snapshots_can_be_asked_for_later(tmp_path):
    plain = sweep(tmp_path)
    runs = sweep(tmp_path, snapshots=True)
    assert_frame_equal(runs.drop(columns="snapshot"), plain)
    assert_frame_equal(evosim.load_sweep(tmp_path), runs)
    last = runs.iloc[-1]
    world = evosim.load(last["snapshot"])
    assert (world.seed, world.time, world.population) == (last["seed"], 20, last["population"])
    with pytest.raises(evosim.InvalidError, match="give out"):
        sweep(None, snapshots=True)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"seed": 2}, "seed is 1 there and 2 here"),
        ({"steps": 30}, "steps is 20 there and 30 here"),
        ({"every": 5}, "every is 10 there and 5 here"),
        ({"founders": 9}, "params is {} there and {'founders': 9} here"),
        ({"grid": {"width": [32]}}, "swept is"),
        ({"source": "lifelets"}, "world is 'critters' there"),
        ({"source": evosim.World("critters", seed=1)}, "source is None there"),
        ({"protocol": lambda world: None}, "protocol is None there"),
    ],
)
def test_a_folder_that_holds_a_different_sweep_is_refused_and_kept(changes, message, tmp_path):
    sweep(tmp_path, replicates=1)
    before = files(tmp_path), (tmp_path / "manifest.json").read_bytes()
    with pytest.raises(evosim.InvalidError, match=message):
        sweep(tmp_path, **changes)
    assert (files(tmp_path), (tmp_path / "manifest.json").read_bytes()) == before


def test_deleting_a_setting_from_the_manifest_vouches_for_a_change(tmp_path):
    sweep(tmp_path, protocol=lambda world: None)
    path, before = tmp_path / "manifest.json", files(tmp_path)
    manifest = json.loads(path.read_text())
    del manifest["settings"]["protocol"]
    path.write_text(json.dumps(manifest))
    sweep(tmp_path, protocol=lambda world: world.step(0))
    assert files(tmp_path) == before


def test_a_treatment_cannot_change_under_its_name(tmp_path):
    sweep(tmp_path, treatments={"poor": {"food_energy": 5}})
    with pytest.raises(evosim.InvalidError, match=r"poor.*'food_energy': 5.*'food_energy': 6"):
        sweep(tmp_path, treatments={"poor": {"food_energy": 6}})


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "thesis.tex").touch()
    for out in (tmp_path, tmp_path / "thesis.tex"):
        with pytest.raises(evosim.InvalidError, match="holds other files"):
            sweep(out)
    with pytest.raises(evosim.InvalidError, match="holds no sweep"):
        evosim.load_sweep(tmp_path / "absent")


def test_a_write_that_is_cut_short_leaves_no_run(tmp_path, monkeypatch):
    write = evosim._experiments.store._write

    def fill_the_disk(path, content):
        write(path, content[:10] if path.suffix == ".parquet" else content)
        if path.suffix == ".parquet":
            raise OSError("no space left")

    with monkeypatch.context() as patch:
        patch.setattr(evosim._experiments.store, "_write", fill_the_disk)
        with pytest.raises(OSError, match="no space left"):
            sweep(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} <= {"manifest.json", ".lock"}
    assert_frame_equal(sweep(tmp_path), sweep(None))


@pytest.mark.parametrize("pattern", ["manifest.json", "runs/*/run.json", "runs/*/table.parquet"])
def test_a_damaged_file_is_named(pattern, tmp_path):
    sweep(tmp_path, replicates=1)
    path = next(tmp_path.glob(pattern))
    for content in (path.read_bytes()[:100], b"", b"[]", b'{"format": 1}'):
        path.write_bytes(content)
        with pytest.raises(evosim.BadFileError, match=path.name):
            evosim.load_sweep(tmp_path)


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    sweep(tmp_path)
    (tmp_path / "manifest.json").write_text('{"format": 3}')
    with pytest.raises(evosim.BadFileError, match="upgrade evosim"):
        evosim.load_sweep(tmp_path)


@pytest.mark.parametrize("seed", [None, 1])
def test_clients_that_start_together_share_one_seed_and_lose_no_run(seed, tmp_path):
    start = threading.Barrier(4)

    def client(age):
        start.wait()
        return sweep(tmp_path, grid={"max_age": [age, 99]}, seed=seed, snapshots=True)

    with ThreadPoolExecutor(4) as clients:
        parts = list(clients.map(client, [1, 2, 3, 4]))
    assert len({part.attrs["seed"] for part in parts}) == 1
    fresh = sweep(None, grid={"max_age": [1, 2, 3, 4, 99]}, seed=parts[0].attrs["seed"])
    found = evosim.load_sweep(tmp_path).sort_values("max_age", kind="stable", ignore_index=True)
    assert_frame_equal(found.drop(columns="snapshot"), fresh)


def test_islands_that_start_together_agree(tmp_path):
    def client(steps, out=tmp_path, seed=None):
        plan = {"steps": steps, "migrate_every": 3, "seed": seed, "executor": "serial"}
        return evosim.islands("critters", 2, **plan, out=out)

    with ThreadPoolExecutor(3) as clients:
        found = list(clients.map(client, [12, 7, 12]))
    fresh = client(12, None, found[1].seed)
    for each in (found[0], found[2], client(12)):
        assert_frame_equal(each.stats, fresh.stats)


def test_a_run_keeps_the_seed_that_made_it_whatever_the_manifest_says(tmp_path):
    fresh = sweep(tmp_path)
    manifest = json.loads((path := tmp_path / "manifest.json").read_text())
    path.write_text(json.dumps(manifest | {"seed": 2, "treatments": manifest["treatments"][:1]}))
    assert_frame_equal(evosim.load_sweep(tmp_path), fresh)
    with pytest.raises(evosim.InvalidError, match=f"was run with the seed {fresh['seed'][0]}"):
        sweep(tmp_path, seed=None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_that_windows_saved_again_still_reads(encoding, tmp_path):
    design = {"treatments": {"été": {}}, "replicates": 1}
    fresh, before = sweep(tmp_path, **design), files(tmp_path)
    path = tmp_path / "manifest.json"
    text = json.dumps(json.loads(path.read_text(), parse_int=float), indent=4, ensure_ascii=False)
    path.write_text(text, encoding, newline="\r\n")
    assert_frame_equal(sweep(tmp_path, **design), fresh)
    assert files(tmp_path) == before


def test_a_folder_of_format_1_loads_and_grows(tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "freeze/1.0.0/files/sweep-grid", tmp_path / "old")
    old, manifest = tmp_path / "old", tmp_path / "old/manifest.json"
    held, before = evosim.load_sweep(old), files(old)
    assert held[["max_age", "replicate", "step"]].values.tolist() == [
        [age, replicate, step] for age in (5, 50) for replicate in (0, 1) for step in (0, 5, 10)
    ]
    settings = json.loads(manifest.read_text())["settings"]
    design = {"grid": {"max_age": [5, 50, 70]}, "steps": 10, "every": 5, **settings["params"]}
    if settings["rules_version"] != evosim.describe("critters").rules_version:
        with pytest.raises(evosim.InvalidError, match='delete "rules_version" from'):
            sweep(old, **design)
        manifest.write_text(manifest.read_text().replace('"rules_version": 1,', ""))
    assert len(sweep(old, **design)) == 18
    assert before.items() < files(old).items()
    grown = evosim.load_sweep(old)[:12]
    assert_frame_equal(grown[held.columns], held, check_dtype=False)
    # Statistics that the world has gained since are missing in the old rows.
    assert grown.drop(columns=held.columns).isna().all(axis=None)


def test_a_stored_run_that_lacks_its_last_row_is_done_again(tmp_path):
    fresh = sweep(tmp_path, steps=25)
    path = next(tmp_path.glob("runs/*/table.parquet"))
    pd.read_parquet(path)[:-1].to_parquet(path, index=False)
    assert_frame_equal(sweep(tmp_path, steps=25), fresh)


def test_a_model_in_python_is_swept_on_processes_and_known_by_its_code(tmp_path):
    def model(gain):
        class Walk(evosim.Model):
            size = evosim.Param(3, min=1, max=9)
            place = evosim.Column(statistic=True)

            def start(self):
                self.add(self.size)

            def step(self):
                self.place += gain * self.random.random(len(self))

        return Walk

    design = DESIGN | {"grid": {"size": [2, 5]}}
    first = evosim.sweep(model(1), out=tmp_path, executor="processes", workers=1, **design)
    assert_frame_equal(first, sweep(None, model(1), **design), check_exact=True)
    assert_frame_equal(first, sweep(tmp_path, model(1), **design))
    with pytest.raises(evosim.InvalidError, match="code of walk"):
        sweep(tmp_path, model(2), **design)
