"""The `search` command."""

import sys
from typing import Annotated

from typer import Argument, Option

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.terminal import say, show
from hypotaxis.core.errors import InputError


def search(
    result: options.SavedResult,
    pattern: Annotated[
        str | None, Argument(help="A word, or a pattern in the Corpus Query Language, within single quotes.")
    ] = None,
    construction: Annotated[
        str | None, Option(metavar="NAME", help="In place of a pattern: passive, relative_clause, ba and so on.")
    ] = None,
    where: Annotated[str | None, Option(metavar="CONDITION", help="Only these segments, as in select.")] = None,
    side: Annotated[
        str | None,
        Option(
            metavar="source|translations|all|NAME",
            help="Where to search. By default the source, or the translations if the source has no hit.",
        ),
    ] = None,
    longest: Annotated[bool, Option("--longest", help="Take the longest match, and not the shortest.")] = False,
    limit: Annotated[
        int | None, Option(metavar="N", help="Hits to list; all are counted. By default all, or 40 on a terminal.")
    ] = None,
    output: Annotated[
        options.Files, options.output_option(".html, .xlsx, .tsv, .csv, .jsonl, .parquet or -. Repeatable.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Find a pattern or a construction, with its context and how each translation renders it."""
    from hypotaxis.results.concordance.terminal import MAX_HITS, show_concordance
    from hypotaxis.results.concordance.wording import headline

    writes_stdout = any(path.stem == "-" for path in output or ())
    if as_json and writes_stdout:
        raise InputError("--json and -o - would both write to standard output. Give -o a file.")
    if limit is None and not output:
        if as_json:
            limit = 0
        elif sys.stdout.isatty():
            limit = MAX_HITS
    concordance = hypotaxis.search(
        result, pattern, construction=construction, where=where, side=side, longest=longest, limit=limit, output=output
    )
    summary = concordance.summary
    listed = [] if output else concordance.hits
    if as_json or (summary["hits"] and not writes_stdout):
        show(summary, lambda figures: show_concordance(figures, listed), as_json)
    say(headline(summary, summary["hits"] if as_json and not output else len(concordance.hits)))
