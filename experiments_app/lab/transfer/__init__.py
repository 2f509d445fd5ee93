"""Planning and making a transfer test, for the workers and the library alike."""
