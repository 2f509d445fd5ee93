"""The JSON API under /api/. It uses the same access check and functions as the pages."""
