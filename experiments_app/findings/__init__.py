"""The findings page: what its controls ask, the answer, and the gallery."""
