from celery import shared_task

from .wake import TASK
from .worker import Worker


@shared_task(name=TASK)
def work() -> None:
    assert Worker.current, "start workers with `evosite worker`"
    Worker.current.rouse().result()
