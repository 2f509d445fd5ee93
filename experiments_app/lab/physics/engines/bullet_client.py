"""PyBullet itself, imported quietly and with a simulation for each robot."""

import os
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any


def _import_quietly() -> ModuleType:
    """PyBullet announces its build time on the process's stderr, from C."""
    stderr = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        return import_module("pybullet")
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)


pybullet = _import_quietly()


class Client:
    """PyBullet's functions, bound to a simulation of their own."""

    def __init__(self) -> None:
        self._id = pybullet.connect(pybullet.DIRECT)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        function = partial(getattr(pybullet, name), physicsClientId=self._id)
        setattr(self, name, function)
        return function
