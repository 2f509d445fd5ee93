"""The pages at /groups/."""
