"""Other programs must read our family trees, and agree with us on the number of tips.

usage: readers.py EVOSIM
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import alifedata_phyloinformatics_convert as alifedata
import dendropy
import pandas as pd
from Bio import Phylo
from hstrat import _auxiliary_lib as hstrat
from phylotrackpy import systematics

RUNS = {
    "critters": ["--steps", "2000", "--lineage", "full", "--lineage-traits", "red,energy"],
    "blobs": ["--steps", "4000", "--set", "start_sexual=1", "--lineage", "full"],
    "ecosystem": ["--steps", "30", "--set", "abundance=0.1"],
    "arena": ["--steps", "100000"],
    "lifelets": ["--steps", "3000"],
    "savanna": ["--steps", "1000"],
    "haven": ["--steps", "200", "--set", "lifespan=10"],
}


def leaves_in_csv(path):
    """Those without children, as each reader counts them."""
    frame = pd.read_csv(path)
    parents = frame["ancestor_list"].str.strip("[]")
    phylogeny = systematics.Systematics(lambda organism: organism, True, True, False, False)
    phylogeny.load_from_file(str(path), "id", True, False)
    taxa = [*phylogeny.get_active_taxa(), *phylogeny.get_ancestor_taxa()]
    trees = alifedata.alife_dataframe_to_dendropy_trees(frame)
    return {
        "ours": int((~frame["id"].astype(str).isin(parents)).sum()),
        "alifedata": sum(len(tree.leaf_nodes()) for tree in trees),
        "hstrat": len(hstrat.alifestd_find_leaf_ids(frame)),
        "phylotrackpy": sum(not taxon.get_num_offspring() for taxon in taxa),
    }


def tips_in_newick(path):
    tree = dendropy.Tree.get(path=path, schema="newick")
    return {
        "dendropy": {leaf.taxon.label for leaf in tree.leaf_nodes()},
        "biopython": {leaf.name for leaf in Phylo.read(path, "newick").get_terminals()},
    }


def check(evosim, world, options, folder):
    def write(name, *more):
        command = [evosim, "run", world, "--seed", "1", *options, "--phylogeny", folder / name]
        subprocess.run([*command, *more], check=True, stdout=subprocess.DEVNULL)
        return folder / name

    assert hstrat.alifestd_validate(pd.read_csv(write("both.csv")))
    leaves = leaves_in_csv(write("first.csv", "--first-parents"))
    tips = tips_in_newick(write("tree.nwk", "--agents", folder / "agents.csv"))
    living = {f"n{id}" for id in pd.read_csv(folder / "agents.csv")["id"]}
    print(world, leaves, {name: len(found) for name, found in tips.items()}, "living", len(living))
    assert len(set(leaves.values())) == 1
    assert tips["dendropy"] == tips["biopython"]
    # Only the arena has gene pools, whose entries are tips too.
    assert tips["dendropy"] > living if world == "arena" else tips["dendropy"] == living

    command = [evosim, "run", world, "--seed", "1", *options[:2], "--set", "species_gap=0.2"]
    for name in ("species.csv", "species.nwk"):
        subprocess.run([*command, "--species", folder / name], check=True, capture_output=True)
    names = set(pd.read_csv(folder / "species.csv")["name"])
    print(world, "species", len(names))
    assert all(found == names for found in tips_in_newick(folder / "species.nwk").values())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for world, options in RUNS.items():
            check(sys.argv[1], world, options, Path(folder))
