"""The lab as a notebook uses it. See docs/python.md."""
