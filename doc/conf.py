"""Sphinx's settings. `./dev doc` runs Doxygen first, and installs the package for autodoc."""

import re

import evosim

project = "libevosim"
release = evosim.__version__
extensions = ["breathe", "myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

myst_heading_anchors = 3
highlight_language = "text"

breathe_projects = {"evosim": "../build/doc/xml"}
breathe_default_project = "evosim"
breathe_domain_by_extension = {"h": "c"}
breathe_show_include = False

default_role = "code"
napoleon_use_ivar = True
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
# NumPy's ArrayLike would be spelled out over three lines.
autodoc_typehints = "none"
# Every page copies the whole table of contents, so an entry for each name is slow.
toc_object_entries = False

html_theme = "furo"
html_title = f"libevosim {release}"
html_show_copyright = False
html_show_sphinx = False
html_copy_source = False


def hide_private_constructor(app, what, name, target, options, signature, returns):
    if what == "class" and re.search(r"[( ]_", signature or ""):
        return "", None


def setup(app):
    app.connect("autodoc-process-signature", hide_private_constructor)
