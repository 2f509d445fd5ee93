"""Designing a robot by hand."""
