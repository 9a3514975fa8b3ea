#!/usr/bin/env python
"""The `vitrine` command under Django's usual name."""

from vitrine.cli import main

if __name__ == "__main__":
    main()
