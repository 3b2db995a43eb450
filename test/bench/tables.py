"""Times bvt's tables beside Polars on 5,000,000 rows. Arguments pick measurements.

Polars counts with its fastest setting in each row: strings, Categorical or Enum for text, either engine, and
no promise about the order of rows or of ties. bvt always keeps that order, and sorts its groups.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from contest import Array, Contest, Result, run, timed

ROWS, CUSTOMERS, SHOPS = 5_000_000, 100_000, 1_000

Query = Callable[[pl.LazyFrame, pl.LazyFrame], pl.LazyFrame]


def write_files(folder: Path) -> None:
    if (folder / "sales.csv").exists():
        return
    rng = np.random.default_rng(0)
    customers = pl.Series([f"C{k:07d}" for k in rng.permutation(CUSTOMERS)])
    shops = pl.Series([f"shop {k}" for k in range(SHOPS)])
    sales = {
        "id": np.arange(ROWS),
        "shop": shops.gather(rng.integers(0, SHOPS, ROWS)),
        "customer": customers.gather(rng.integers(0, CUSTOMERS, ROWS)),
        "price": rng.lognormal(3, 1, ROWS).round(6),
        "quantity": rng.integers(1, 20, ROWS),
    }
    pl.DataFrame(sales).write_csv(folder / "sales.csv")
    pl.DataFrame({"customer": customers, "age": rng.integers(18, 90, CUSTOMERS)}).write_csv(folder / "customers.csv")


def probe(column: pl.Series) -> Array:
    """Returns the cells that bvt's side prints."""
    return np.concatenate([column.head(100).to_numpy(), column.tail(100).to_numpy()])


def fastest(settings: dict[str, Callable[[], pl.DataFrame]], answer: pl.Series) -> dict[str, Result]:
    def milliseconds(work: Callable[[], pl.DataFrame]) -> float:
        return timed(lambda: work().height)[0]

    return {f"Polars ({name})": (milliseconds(work), probe(answer)) for name, work in settings.items()}


def read_sales(contest: Contest) -> None:
    write_files(contest.folder)
    read(contest, "sales", "CSV")


def read_floats(contest: Contest) -> None:
    numbers = np.random.default_rng(1).standard_normal((ROWS, 3))
    pl.DataFrame(numbers, schema=["price", "x", "y"]).write_csv(contest.folder / "floats.csv")
    read(contest, "floats", "numbers with all their digits")


def read_quoted(contest: Contest) -> None:
    rng = np.random.default_rng(2)
    names = pl.Series([f"Surname {k}, Given name" for k in range(20_000)])
    payments = pl.Series(["cash", "credit card", "gift"])
    rows = {
        "name": names.gather(rng.integers(0, len(names), ROWS)),
        "payment": payments.gather(rng.integers(0, len(payments), ROWS)),
        "price": rng.exponential(13, ROWS).round(2),
    }
    pl.DataFrame(rows).write_csv(contest.folder / "quoted.csv", quote_style="non_numeric")
    read(contest, "quoted", "text in quotes")


def read(contest: Contest, name: str, content: str) -> None:
    path = contest.folder / f"{name}.csv"
    settings: dict[str, Callable[[], pl.DataFrame]] = {
        "read_csv": lambda: pl.read_csv(path),
        "streaming": lambda: pl.scan_csv(path).collect(engine="streaming"),
    }
    peers = fastest(settings, pl.read_csv(path)["price"])
    work = f"read {ROWS:,} rows of {content}, {path.stat().st_size / 1e6:.0f} MB"
    contest.row(work, contest.bvt("table-read-" + name), peers, 1e-15, target=1)


def compare(contest: Contest, job: str, work: str, query: Query, ordered: Query, column: str, target: int) -> None:
    """Times query. The answer that bvt's must equal is that of ordered, which fixes the order of the rows."""
    write_files(contest.folder)
    sales, customers = (pl.read_csv(contest.folder / name) for name in ("sales.csv", "customers.csv"))
    texts = ("shop", "customer")
    codings: dict[str, dict[Any, Any]] = {
        "String": dict.fromkeys(texts, pl.String),
        "Categorical": {name: pl.Categorical(pl.Categories(name)) for name in texts},
        "Enum": {name: pl.Enum(sales[name].unique().sort()) for name in texts},
    }
    settings: dict[str, Callable[[], pl.DataFrame]] = {}
    for coding, types in codings.items():
        left, right = sales.cast(types).rechunk(), customers.cast({"customer": types["customer"]}).rechunk()
        plan = query(left.lazy(), right.lazy())
        settings[f"{coding}, in memory"] = partial(plan.collect, engine="in-memory")
        settings[f"{coding}, streaming"] = partial(plan.collect, engine="streaming")
    peers = fastest(settings, ordered(sales.lazy(), customers.lazy()).collect()[column])
    contest.row(work, contest.bvt("table-" + job), peers, 1e-12, target)


def group(contest: Contest, key: str, groups: int) -> None:
    def query(sales: pl.LazyFrame, _: pl.LazyFrame) -> pl.LazyFrame:
        return sales.group_by(key).agg(pl.len(), pl.mean("price"))

    work = f"count and mean of {ROWS:,} rows in {groups:,} groups of text"
    compare(contest, "group-" + key, work, query, lambda *tables: query(*tables).sort(key), "price", target=2)


def join(contest: Contest, how: Any, partners: int) -> None:
    def query(sales: pl.LazyFrame, customers: pl.LazyFrame) -> pl.LazyFrame:
        return sales.join(customers.head(partners), on="customer", how=how)

    work = f"{how} join of {ROWS:,} rows to {partners:,}, on text"
    compare(contest, "join-" + how, work, query, lambda *tables: query(*tables).sort("id"), "age", target=1)


def sort(contest: Contest, key: str, kind: str) -> None:
    def query(sales: pl.LazyFrame, _: pl.LazyFrame, stable: bool = False) -> pl.LazyFrame:
        return sales.sort(key, maintain_order=stable)

    work = f"sort {ROWS:,} rows of 5 columns by {kind}"
    compare(contest, "sort-" + key, work, query, partial(query, stable=True), "id", target=1)


if __name__ == "__main__":
    run(
        {
            "read": read_sales,
            "read-floats": read_floats,
            "read-quoted": read_quoted,
            "group": partial(group, key="shop", groups=SHOPS),
            "group-many": partial(group, key="customer", groups=CUSTOMERS),
            "join": partial(join, how="left", partners=CUSTOMERS),
            "join-inner": partial(join, how="inner", partners=CUSTOMERS * 9 // 10),
            "sort": partial(sort, key="price", kind="a number"),
            "sort-text": partial(sort, key="customer", kind="text"),
        }
    )
