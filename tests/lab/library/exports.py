"""Exports with no site, and what people do to them."""

import csv
import io

from experiments_app.lab.files.export.columns import DEFINITION, NAMES
from experiments_app.lab.files.export.write import table_csv


def write_export(results, definition, folder):
    folder.mkdir()
    for name in NAMES:
        text = definition.to_toml() if name == DEFINITION else "".join(table_csv(results, name))
        (folder / name).write_bytes(text.encode())
    return folder


def edit(path, change, encoding="utf-8", delimiter=","):
    """`change` gets the rows, the header first, and returns the new ones."""
    rows = list(csv.reader(io.StringIO(path.read_bytes().decode(), newline="")))
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(change(rows))


def with_cell(column, value):
    def change(rows):
        rows[1][rows[0].index(column)] = value
        return rows

    return change
