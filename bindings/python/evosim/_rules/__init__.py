"""Rules for one agent: from a typed subset of Python to C on rules.h, and from there to a plug-in.

What users write with:

- `declarations` has spaces, kinds, genes, layers and brains, and `marks` the decorators.
- `agent` lists what `me` can do, each verb with its C.

One rule becomes one C function in `function`, which needs only the `names` of a world. It works
through `statements`, `expressions`, `places`, `loops`, `calls`, `verbs` and `numbers`, which all
write to a `writer`, and pass each other `values`.

`world` writes a model's whole C file, from its `lists` of declarations and its `phases`, on the
headers in this folder. `compiler` builds it and keeps the result, and `plugin` loads that.
`remarks` turns what running rules print, or fail at, back into Python's terms.

For a subclass of a built-in world, `variant` writes the file instead. `parents` reads what that
world has, and `natives` calls its rules.
"""
