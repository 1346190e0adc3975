"""Writes CSV as a well-behaved program does."""

import csv
import io


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()
