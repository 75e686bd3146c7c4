"""The names that the manual's prose uses exist, and nothing is left out of its lists."""

import re
import subprocess
from functools import cache, reduce
from pathlib import Path

import pytest

import evosim

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("doc/*.md"))]


def flags_in(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


@cache
def flags(program):
    return flags_in(subprocess.check_output([program, "--help"], text=True))


@cache
def known_flags():
    of_other_tools = flags_in((ROOT / "dev").read_text("utf-8"))
    return of_other_tools.union(*map(flags, ["evosim", "evosim-sdl", "evosim-led"]))


@cache
def c_names():
    text = "".join(header.read_text("utf-8") for header in ROOT.glob("include/evosim/**/*.h"))
    return set(re.findall(r"\w+", text))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_names_only_what_exists(page):
    text = page.read_text("utf-8")
    assert set(re.findall(r"`((?:evo|EVO)_\w*[^\W_])\b", text)) - c_names() == set()
    assert flags_in(" ".join(re.findall(r"`--[^`]*`", text))) - known_flags() == set()
    for name in re.findall(r"`evosim\.(?!h`|pc`|\d)([\w.]+)", text):
        reduce(getattr, name.split("."), evosim)
    for name in re.findall(r"`world\.(?!h`|evo`)(\w+)", text):
        assert name in dir(evosim.World("critters"))
    paths = re.findall(r"`((?:bindings|doc|examples|include|lib|tests)/[\w/.*-]*)`", text)
    assert [path for path in paths if not list(ROOT.glob(path))] == []


@pytest.mark.parametrize("program", ["evosim", "evosim-sdl"])
def test_a_man_page_is_sound_and_has_an_entry_for_every_flag(program):
    page = ROOT / "doc" / f"{program}.1"
    assert subprocess.getstatusoutput(f"groff -man -ww -z '{page}'") == (0, "")
    entries = re.findall(r'\.TP\n\.BI? "?(--[a-z-]+)', page.read_text().replace("\\-", "-"))
    assert set(entries) == flags(program) > {"--help"}


def test_the_readme_links_every_page():
    linked = set(re.findall(r"\]\(doc/([\w-]+\.md)", PAGES[0].read_text("utf-8")))
    assert linked >= {page.name for page in PAGES[1:]} - {"changelog.md", "index.md"}
