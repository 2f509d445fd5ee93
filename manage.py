#!/usr/bin/env python
"""Django's entry point. `evosite` offers the same commands."""

import sys

from evosite.cli import manage

if __name__ == "__main__":
    manage(sys.argv)
