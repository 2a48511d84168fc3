"""Defines `grade list`, which lists the catalogue."""

from itertools import groupby

import click

from ..options import json_option, write_json
from ..strict import StrictCommand


@click.command("list", cls=StrictCommand)
@json_option
def command(json_path: str | None) -> None:
    """List the exercises and questions."""
    from ridgemark.exercises import catalogue

    rows = [
        {"id": id, "kind": (item := catalogue.load(id)).kind, "title": item.title, "topic": topic}
        for id, topic in catalogue.topics().items()
    ]
    if json_path:
        write_json(json_path, rows)
    if json_path != "-":
        width = max(len(row["id"]) for row in rows)
        for topic, members in groupby(rows, key=lambda row: row["topic"]):
            click.secho(topic.replace("_", " ").capitalize(), bold=True)
            for row in members:
                click.echo(f"  {row['id']:<{width}}  {row['title']}")
