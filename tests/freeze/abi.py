"""The shared library's binary interface, as libabigail reads and compares it."""

import copy
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import c_names

LEFT_OUT = "architecture", "comp-dir-path", "corpus-path", "elf-needed", "parameter-names"
ABIDW = ["abidw", "--exported-interfaces-only", "--no-show-locs", "--type-id-style", "hash"]
ABIDW += [f"--no-{detail}" for detail in LEFT_OUT]


def read(library):
    """The exported functions and the public types that they reach, in a steady order.

    abidw's own --headers-dir tells public from private by a header's bare name, and several private
    headers have the name of a public one.
    """
    corpus = ElementTree.fromstring(subprocess.check_output([*ABIDW, library]))
    units = corpus.findall("abi-instr")
    functions = [each for unit in units for each in unit.findall("function-decl[@elf-symbol-id]")]
    if not functions:
        raise SystemExit(f"freeze: {library} has no debugging information")
    _make_opaque(corpus)
    types = {each.get("id"): each for each in corpus.iterfind(".//*[@id]")}
    for unit in units:
        corpus.remove(unit)
    whole = ElementTree.SubElement(corpus, "abi-instr", units[0].attrib | {"path": "evosim.h"})
    whole.extend(types[key] for key in sorted(_reached(functions, types)))
    whole.extend(sorted(functions, key=lambda function: function.get("name")))
    ElementTree.indent(corpus)
    return ElementTree.ElementTree(corpus)


def _make_opaque(corpus):
    for struct in corpus.iter("class-decl"):
        if struct.get("name") not in c_names.open_structs():
            kept = {key: struct.get(key) for key in ("name", "is-struct", "visibility", "id")}
            struct.clear()
            struct.attrib = kept | {"is-declaration-only": "yes"}


def _reached(roots, types):
    reached, waiting = set(), list(roots)
    while waiting:
        for part in waiting.pop().iter():
            key = part.get("type-id")
            if key and key not in reached:
                reached.add(key)
                waiting.append(types[key])
    return reached


def _without_growth(interface, baseline):
    """Cuts each struct that may grow back to its promised size.

    A suppression of insertions at the end would also hide any other change to the same struct.
    """
    promised = {each.get("name"): each.get("size-in-bits") for each in baseline.iter("class-decl")}
    cut = copy.deepcopy(interface)
    for struct in cut.iter("class-decl"):
        size = promised.get(struct.get("name"))
        if size and c_names.may_grow(struct.get("name")):
            struct.set("size-in-bits", min(size, struct.get("size-in-bits"), key=int))
            for member in struct.findall("data-member"):
                if int(member.get("layout-offset-in-bits")) >= int(size):
                    struct.remove(member)
    return cut


def differences(baseline, interface):
    """abidiff's report, if anything but additions has happened since `baseline`."""
    with tempfile.TemporaryDirectory() as folder:
        present = Path(folder, "present.abi")
        _without_growth(interface, ElementTree.parse(baseline)).write(present)
        command = ["abidiff", "--no-default-suppression", "--no-added-syms", baseline, present]
        done = subprocess.run(command, capture_output=True, text=True)
    return [done.stdout + done.stderr] if done.returncode else []
