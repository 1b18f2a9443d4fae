"""clean: keeps the sound pairs of a corpus, and says why it dropped the others."""

from collections import Counter
from collections.abc import Sequence

from hypotaxis.errors import InputError
from hypotaxis.formats.atomic import Output, Outputs, listed
from hypotaxis.formats.lines import Text
from hypotaxis.formats.parallel import Parallel
from hypotaxis.formats.rows import MESSAGES, writing_rows
from hypotaxis.formats.table import Columns
from hypotaxis.loading import ModelName, load
from hypotaxis.parsing.spelling import fingerprint
from hypotaxis.quality.flags import FLAGS
from hypotaxis.verbs.analyze import analyzed
from hypotaxis.verbs.stream import Progress, Stream

REASONS = [*(flag for flag in FLAGS if flag not in ("no_reference", "no_edit_distance", "inconsistent")), "duplicate"]


def clean(
    source: Text,
    translation: Text | None = None,
    *,
    output: Outputs,
    dropped: Output | None = None,
    allow: str | Sequence[str] = (),
    documents: bool = False,
    model: ModelName = "fast",
    encoding: str | None = None,
    columns: Columns | None = None,
    progress: Progress | None = None,
) -> dict[str, int]:
    """Writes the pairs that have no flag and repeat no earlier pair, and counts `kept`, `dropped` and each reason.

    The others go to `dropped` with their reasons: by default, `NAME.dropped.EXT` beside the output.
    `allow` names reasons for which nothing is dropped.
    """
    allowed = {own.strip() for own in (allow.split(",") if isinstance(allow, str) else allow)} - {""}
    if allowed - set(REASONS):
        raise InputError(f"There is no reason {min(allowed - set(REASONS))!r}. Use {', '.join(REASONS)}.")
    loaded, texts, outputs = (
        load(model),
        Parallel.of_two(source, translation, encoding, columns, documents),
        listed(output),
    )
    files = [path for path in outputs if str(path) != "-" and (path.is_file() or not path.exists())]
    aside = listed(dropped) or [path.with_suffix(f".dropped{path.suffix}") for path in files[:1]]
    if len(listed([*outputs, *aside])) < len(outputs) + len(aside):
        raise InputError(f"{aside[0]} is named for both the kept pairs and the dropped. Name two files.")
    tally, seen = Counter(kept=0, dropped=0), dict[bytes, int]()
    sides = ["source", "translation"]
    with (
        writing_rows(outputs, texts.paths, ["id", *sides], sides, bare=True) as keep,
        writing_rows(aside or [MESSAGES], texts.paths, ["line", "id", "reasons", *sides], sides) as drop,
    ):
        for records in analyzed(Stream(texts, loaded, progress), classes=False):
            for record in records:
                (side,), text = record["translations"], record["source"]["text"]
                row = {"line": record["line"], "id": record["id"], "source": text, "translation": side["text"]}
                reasons = (
                    [flag for flag in side["flags"] if flag in REASONS]
                    if side["counts"]["words"] or side["flags"]
                    else ["empty"]
                )
                first = seen.setdefault(fingerprint(text, side["text"]), record["segment"])
                reasons = [own for own in reasons + ["duplicate"] * (first != record["segment"]) if own not in allowed]
                tally.update(["dropped", *reasons] if reasons else ["kept"])
                (drop if reasons else keep)(row | {"reasons": " ".join(reasons)})
    return dict(tally)
