from typing import Any

import orjson
from django.db import models


def encode(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()


class ExactJSONField(models.Field):
    """JSON kept as text. PostgreSQL's own type reorders keys and respells numbers."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else encode(value)

    def from_db_value(self, value: str | None, *_: Any) -> Any:
        return None if value is None else orjson.loads(value)
