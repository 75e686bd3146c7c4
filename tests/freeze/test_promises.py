"""Holds the build to what each release promised, which is in the folder named for its version."""

import json
import shutil
from pathlib import Path

import contents
import names
import pytest

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/names.txt"))
VALUES = {release: json.loads((release / "values.json").read_bytes()) for release in RELEASES}
EXAMPLES = [release / "files" / name for release in RELEASES for name in VALUES[release]]


def test_a_promised_name_is_there_or_has_an_upgrade_step() -> None:
    texts = [(release / "names.txt").read_text("utf-8") for release in RELEASES]
    promised, changelog = names.from_text("".join(texts)), HERE.parents[1] / "CHANGELOG.md"
    broken = names.broken(promised, names.present(), changelog.read_text("utf-8"))
    assert promised
    assert not broken, f"these went with no upgrade step in CHANGELOG.md:\n{names.as_text(broken)}"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_a_stored_file_opens_whole(example: Path, tmp_path: Path) -> None:
    copy = shutil.copytree(example.parent, tmp_path / "files") / example.name
    recorded = VALUES[example.parents[1]][example.name]
    assert contents.lost(recorded, contents.read(copy)) == []


@pytest.mark.parametrize(
    ("changelog", "is_broken"),
    [
        ("## Upgrading\n- Give `World.run` a `stride` in place\n  of `every`.\n", False),
        ("## Upgrading\n### Python\n- `World.run` has no `every`.\n", False),
        ("## Upgrading\n- Use `World.run(stride=)`.\n", True),
        ("## Upgrading\n- `World.run` is no longer told every step.\n", True),
        ("## Upgrading\n- `sweep` has no `every`.\n- `World.run` is quicker.\n", True),
        ("## Upgrading\n- `World.run` has no `every_step`.\n", True),
        ("## Upgrading\n\n## Changed\n- `World.run` has no `every`.\n", True),
    ],
)
def test_an_upgrade_step_must_name_what_went_and_its_owner(changelog: str, is_broken: bool) -> None:
    kept = names.from_text("python: World\npython World: run\npython World run: steps")
    gone = names.from_text("python World run: every")
    assert names.broken(kept | gone, kept, changelog) == (gone if is_broken else set())


def test_one_step_covers_all_that_a_name_owns() -> None:
    promised = names.from_text("c: evo_frame\nc evo_frame: left top")
    assert names.broken(promised, set(), "") == {("c", "evo_frame")}
    assert names.broken(promised, set(), "## Upgrading\n- `evo_frame` is `evo_view`.") == set()


def test_only_a_value_with_a_condition_may_go() -> None:
    recorded = {"x": 1, "while the rules are 1, hash": "ab"}
    assert contents.lost(recorded, {"x": 1, "y": 2, "while the rules are 2, hash": "cd"}) == []
    assert len(contents.lost(recorded, {"while the rules are 1, hash": "cd"})) == 2
