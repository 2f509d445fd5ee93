"""Exports and archives: their formats, which the site and `lab.load` share."""
