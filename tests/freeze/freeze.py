"""Holds the library to what its releases have promised, all of which is under promised/.

usage: freeze.py check|record BUILD_FOLDER

Each topic is a list of facts, one a line. A fact may be added, and never goes.
"""

import sys
from pathlib import Path

import abi
import c_names
import command_names
import python_names
import stored_files
import world_names

PROMISED = Path(__file__).parent / "promised"
BASELINE = PROMISED / "libevosim.abi"
FILES = PROMISED / "files"


def promised(topic):
    path = PROMISED / f"{topic}.txt"
    return set(path.read_text("utf-8").splitlines()) if path.exists() else set()


def present(build):
    return {
        "c": set(c_names.facts()),
        "python": set(python_names.facts()),
        "commands": set(command_names.facts(build)),
        "worlds": set(world_names.facts()),
        "files": set(stored_files.facts(FILES)),
    }


def refuse(findings, advice):
    if findings:
        sys.exit("\n".join([*findings, f"freeze: {advice}"]))


def check_kept(topics, interface):
    broken = [
        f"{topic}.txt no longer holds: {fact}"
        for topic, facts in topics.items()
        for fact in sorted(promised(topic) - facts)
    ]
    if BASELINE.exists():
        broken += abi.differences(BASELINE, interface)
    refuse(broken, "that breaks a promise; keep the old beside the new")


def check_recorded(topics):
    new = [
        f"{topic}.txt lacks: {fact}"
        for topic, facts in topics.items()
        for fact in sorted(facts - promised(topic))
    ]
    new += [f"files/ lacks: {name}" for name in stored_files.missing(FILES)]
    new += [] if BASELINE.exists() else [f"{BASELINE.name} is missing"]
    refuse(new, "if that is meant to last for ever, record it with ./dev freeze")


def record(topics, interface):
    stored_files.write_missing(FILES)
    topics["files"] = set(stored_files.facts(FILES))
    for topic, facts in topics.items():
        print(f"freeze: {len(facts - promised(topic))} new in {topic}.txt")
        lines = "".join(f"{fact}\n" for fact in sorted(facts))
        (PROMISED / f"{topic}.txt").write_text(lines, "utf-8")
    interface.write(BASELINE)


def main(action, folder):
    build = Path(folder).resolve()
    topics, interface = present(build), abi.read(build / "lib" / "libevosim.so")
    check_kept(topics, interface)
    if action == "record":
        record(topics, interface)
    else:
        check_recorded(topics)
    counts = ", ".join(f"{len(facts)} of {topic}" for topic, facts in topics.items())
    print(f"freeze: the binary interface holds, and these facts: {counts}")


if __name__ == "__main__":
    main(*sys.argv[1:])
