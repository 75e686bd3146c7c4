"""Every fenced block in the manual is run here, or is copied from a file that CI compiles or runs.

`./dev doc` runs this, with the built programs on the PATH and the library known to pkg-config.
"""

import json
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from markdown_it import MarkdownIt

import evosim
from evosim import _registry

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("doc/*.md"))]
SOURCES = {"c": "*.[ch]", "python": "*.py", "json": "*.json", "meson": "meson.build"}
SOURCES |= {"cmake": "CMakeLists.txt", "ini": "*.wrap"}  # which ./dev release builds

# What would run for ever, or start CI again from within, is cut short. A viewer passes if it takes
# its arguments and is still running when its time is up.
PRELUDE = f"""
set -euo pipefail
briefly() {{ timeout --signal KILL --foreground 0.5 "$@" || [ $? = 137 ]; }}
evosim-sdl() {{ SDL_VIDEODRIVER=dummy briefly evosim-sdl "$@"; }}
./dev() {{ grep -q "^run_$1()" "{ROOT}/dev"; }}
"""


def blocks(page):
    """The (language, code) of each fenced block that is no directive to Sphinx."""
    tokens = MarkdownIt().parse(page.read_text("utf-8"))
    found = [(each.info, each.content) for each in tokens if each.type in ("fence", "code_block")]
    return [(language, code) for language, code in found if not language.startswith("{")]


def unindented(text):
    return re.sub(r"(?m)^ +", "", f"\n{text}")


@cache
def sources(language):
    folders = ["examples", "include", "lib", "scenarios", "tests"] if language in SOURCES else []
    files = [file for folder in folders for file in (ROOT / folder).rglob(SOURCES[language])]
    return [unindented(file.read_text("utf-8")) for file in files]


def is_excerpt(language, code):
    return any(unindented(code) in text for text in sources(language))


def run_shell(code):
    done = subprocess.run(
        ["bash", "-c", PRELUDE + code],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=60,
    )
    assert done.returncode == 0, f"{code}\n{done.stdout}"
    return done.stdout


def read_json(code):
    Path("sample.json").write_text(code)
    if "world" in json.loads(code):
        run_shell("evosim run sample.json")
    else:
        evosim.load_genomes("sample.json")


def check(samples, capsys):
    """Runs one page's samples in order, in one folder. A `text` block is what the last printed."""
    names, printed = {"__name__": "__main__"}, ""
    for number, (language, code) in enumerate(samples):
        if is_excerpt(language, code):
            continue
        if language == "sh":
            printed = run_shell(code)
        elif language == "python":
            script = Path(f"sample_{number}.py").absolute()  # Rules need their text.
            script.write_text(code)
            exec(compile(code, script, "exec"), names)
            printed = capsys.readouterr().out
        elif language == "json":
            read_json(code)
        elif language == "text":
            assert code in printed, f"the sample before did not print\n{code}\nbut\n{printed}"
        else:
            raise AssertionError(f"this '{language}' block is in no checked file:\n{code}")


@pytest.fixture(autouse=True)
def like_a_checkout(tmp_path, monkeypatch):
    for folder in ("examples", "scenarios"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    # Each page is a program of its own, and two may give a world the same name.
    monkeypatch.setattr(_registry, "_added", dict(_registry._added))
    monkeypatch.setattr(_registry, "_latest", _registry._latest)
    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_samples_work(page, capsys):
    check(blocks(page), capsys)


def test_the_man_pages_examples_work():
    examples = re.findall(r"(?ms)^\.EX\n(.*?)^\.EE", (ROOT / "doc/evosim.1").read_text("utf-8"))
    run_shell("".join(examples).replace("\\-", "-"))
    assert Path("end.png").exists()


@pytest.mark.parametrize(
    "samples",
    [
        [("c", "evo_world_fly(world);\n")],
        [("", "evosim list\n")],
        [("sh", "evosim run critters --stepz 1\nevosim list\n")],
        [("sh", "./dev fly\n")],
        [("sh", "evosim list\n"), ("text", "unicorns\n")],
        [("python", "import evosim\nevosim.World('unicorns')\n")],
        [("json", '{"world": "critters", "stepz": 1}\n')],
    ],
)
def test_a_wrong_sample_is_caught(samples, capsys):
    with pytest.raises((AssertionError, evosim.Error)):
        check(samples, capsys)
