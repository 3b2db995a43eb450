"""Answers queries with SQLite, for table_sqlite_test.go.

The input is a JSON list of cases, each with Tables (name to Names and Rows) and Queries.
The output has, for each case and query, the rows of its result.
"""

import json
import sqlite3
import sys
from typing import Any


def answer(case: dict[str, Any]) -> list[list[Any]]:
    db = sqlite3.connect(":memory:")
    for name, table in case["Tables"].items():
        db.execute(f"create table {name} ({', '.join(table['Names'])})")
        db.executemany(f"insert into {name} values ({', '.join('?' * len(table['Names']))})", table["Rows"])
    return [db.execute(query).fetchall() for query in case["Queries"]]


sys.stdout.write(json.dumps([answer(case) for case in json.load(sys.stdin.buffer)]))
