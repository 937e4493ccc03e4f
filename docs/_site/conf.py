"""Sphinx's settings for ``make docs``, which copies this folder to the root of the source."""

import icmstat

project = "icmstat"
release = icmstat.__version__
extensions = ["sphinx.ext.autodoc", "sphinx.ext.autosummary", "numpydoc", "myst_parser"]
exclude_patterns = ["docs/_site", "examples", "templates"]
templates_path = ["templates"]

myst_heading_anchors = 4
smartquotes = False  # they would turn the two hyphens of a flag into a dash
default_role = "code"

# Each module's page lists its __all__. Types are in the docstrings, so signatures go without.
autosummary_ignore_module_all = False
autodoc_typehints = "none"
numpydoc_show_class_members = False
toc_object_entries = False

html_theme_options = {"page_width": "1150px", "description": "Poker tournament equity"}
html_show_copyright = False
html_copy_source = False
