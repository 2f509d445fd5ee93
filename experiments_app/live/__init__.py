"""Live pages: one poller per process tails the database and feeds every websocket."""
