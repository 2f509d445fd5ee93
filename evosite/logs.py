"""Keeps secret links out of the log."""

import logging
import re

SECRET = re.compile(r"/(shared|join|reset/[\w-]+)/[\w-]+")


class MaskingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return SECRET.sub(r"/\1/…", super().format(record))
