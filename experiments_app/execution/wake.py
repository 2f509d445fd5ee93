"""Waking idle workers. A message says only "look at the database", so losing one is harmless."""

import logging
import time

from celery import current_app
from django.db import transaction

logger = logging.getLogger(__name__)

TASK = "evosite.work"
# Each worker that finds a job wakes the next few, so a short queue rouses any number.
DEPTH = 4
RETRY_SECONDS = 10

# A broker that does not answer would otherwise hold up every step for a timeout.
_silent_until = 0.0


def wake(wanted: int = DEPTH) -> None:
    global _silent_until
    if time.monotonic() < _silent_until:
        return
    try:
        with current_app.producer_or_acquire() as producer:
            producer.connection.ensure_connection(max_retries=0)
            queue = current_app.amqp.queues[current_app.conf.task_default_queue]
            waiting = queue.bind(producer.channel).queue_declare().message_count
            for _ in range(min(wanted, DEPTH) - waiting):
                current_app.send_task(TASK, producer=producer)
    except Exception as error:  # each broker has its own errors, and idle workers look each second
        _silent_until = time.monotonic() + RETRY_SECONDS
        logger.warning("could not wake the workers: %s", error)


def wake_on_commit() -> None:
    transaction.on_commit(wake)


def broker_answers() -> bool:
    try:
        with current_app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except Exception:
        return False
    return True
