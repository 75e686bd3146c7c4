"""Sphinx's settings. `./dev doc` runs Doxygen first, and installs the package for autodoc."""

import evosim

project = "libevosim"
release = evosim.__version__
extensions = ["breathe", "myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

myst_heading_anchors = 3
highlight_language = "text"
# Flags start with two hyphens, which would become a dash.
smartquotes_action = "qe"

breathe_projects = {"evosim": "../build/doc/xml"}
breathe_default_project = "evosim"
breathe_domain_by_extension = {"h": "c"}
breathe_order_parameters_first = True

default_role = "code"
napoleon_use_ivar = True
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"libevosim {release}"
html_show_copyright = False
html_show_sphinx = False
html_copy_source = False
