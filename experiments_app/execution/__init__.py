"""Launching runs, and carrying them through leased jobs on any number of workers."""
