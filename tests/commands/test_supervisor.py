import subprocess
import sys

from evosite import supervisor


def test_it_ends_although_an_interrupt_has_left_a_child_s_lock_held(monkeypatch):
    monkeypatch.setattr(supervisor, "GRACE_SECONDS", 0)
    monkeypatch.setattr(supervisor, "KILL_SECONDS", 0)
    child, ending = supervisor.Child([]), supervisor.Supervisor()
    child.process = subprocess.Popen([sys.executable, "-Ic", "pass"], stdin=subprocess.PIPE)
    ending._children.append(child)
    with child.process._waitpid_lock:
        ending.__exit__()
    assert child.process.wait() is not None
