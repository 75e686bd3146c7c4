"""Prints every requirement in pyproject.toml: to build, to run, for the extras and to develop."""

import tomllib
from pathlib import Path

settings = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
extras = settings["project"]["optional-dependencies"]
del extras["compiler"]  # 400 MB, for machines that have none. A release tries it.
for group in (
    settings["build-system"]["requires"],
    settings["project"]["dependencies"],
    *extras.values(),
    *settings["dependency-groups"].values(),
):
    print(*group, sep="\n")
