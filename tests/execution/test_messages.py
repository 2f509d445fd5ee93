import threading
from queue import Empty

from celery import current_app
from kombu import Connection

from evosite.transport import Transport
from experiments_app.execution.wake import DEPTH, wake


def test_the_embedded_queue_neither_loses_nor_doubles_a_message(tmp_path):
    options = {"data_folder_in": str(tmp_path / "queue"), "control_folder": str(tmp_path)}
    received, sent = [], threading.Event()

    def consume():
        with Connection(transport=Transport, transport_options=options) as connection:
            queue = connection.SimpleQueue("test", no_ack=True)
            while True:
                was_sent = sent.is_set()
                try:
                    received.append(queue.get_nowait().payload)
                except Empty:
                    if was_sent:
                        return

    consumers = [threading.Thread(target=consume) for _ in range(2)]
    for consumer in consumers:
        consumer.start()
    with Connection(transport=Transport, transport_options=options) as connection:
        queue = connection.SimpleQueue("test")
        for number in range(300):
            queue.put(number)
    sent.set()
    for consumer in consumers:
        consumer.join()
    assert sorted(received) == list(range(300))
    assert list((tmp_path / "queue").iterdir()) == []


def test_waking_keeps_the_queue_short():
    current_app.control.purge()
    for _ in range(5):
        wake()
    assert current_app.control.purge() == DEPTH
