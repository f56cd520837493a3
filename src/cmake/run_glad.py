"""Runs a fetched glad. The first three arguments are the folders of glad, Jinja and MarkupSafe; the rest are glad's."""

import runpy
import sys

sys.path[:0] = sys.argv[1:4]
del sys.argv[1:4]
runpy.run_module("glad", run_name="__main__")
