"""Times a large translation memory, and checks its near matches against a comparison with every unit."""

import random
import resource
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from data import Data, arguments, row
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from hypotaxis.io.format import ParallelUnit
from hypotaxis.io.formats.tmx import writing_tmx
from hypotaxis.io.parallel import ParallelText
from hypotaxis.tasks.translation.list_labels import split_label
from hypotaxis.tasks.translation.memory import MAX_NEAR_PERCENT, Memory, MemoryUnit, memory_key
from hypotaxis.tasks.translation.similarity_index import MIN_PERCENT, _encode

QUERIES = 500
CHECKED_QUERIES = 40
TMX_UNITS = 20_000
TARGET = "The targets are never searched."


def sources(data: Data, language: str, count: int) -> list[str]:
    """Returns the raw sentences, and then as many spliced from the halves of two as are needed."""
    paths = sorted(data.folder.glob(f"mono/{language}-*.txt.xz"))
    real = list(dict.fromkeys(line for path in paths for line in data.lines(f"mono/{path.stem}")))
    generator = random.Random(0)
    generator.shuffle(real)
    halves = (generator.sample(real, 2) for _ in range(count - len(real)))
    return real[:count] + [first[: len(first) // 2] + second[len(second) // 2 :] for first, second in halves]


def best_percent(query: str, encoded_sources: list[str]) -> int | None:
    encoded = _encode(memory_key(split_label(query)[1]))
    scorer = Levenshtein.normalized_similarity
    match = process.extractOne(encoded, encoded_sources, scorer=scorer, score_cutoff=(MIN_PERCENT - 1) / 100)
    if not match:
        return None
    size = max(len(encoded), len(match[0]))
    percent = 100 * (size - Levenshtein.distance(encoded, match[0])) // size
    return min(percent, MAX_NEAR_PERCENT) if percent >= MIN_PERCENT else None


def tmx_units_a_second(data: Data) -> float:
    chinese, english = data.columns("pairs/news-commentary")
    with TemporaryDirectory() as folder:
        path = Path(folder, "memory.tmx")
        with path.open("wb") as file, writing_tmx(file) as add:
            for source, target in zip(chinese[:TMX_UNITS], english, strict=False):
                add(ParallelUnit("", [("zh", source), ("en", target)]))
        start = time.process_time()
        count = sum(1 for _ in ParallelText(path))
        return count / (time.process_time() - start)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--language", choices=["zh", "en"], default="zh", help="of the sources")
    parser.add_argument("--units", type=int, default=1_000_000)
    options = parser.parse_args()
    texts = sources(options.data, options.language, options.units + QUERIES)
    unseen = [texts.pop(0) for _ in range(QUERIES)]
    edited = [text[: len(text) // 2] + text[2 * len(text) // 3 :] for text in texts[:QUERIES]]
    queries = [query for pair in zip(unseen, edited, strict=True) for query in pair]

    start = time.process_time()
    memory = Memory("en" if options.language == "zh" else "zh", (MemoryUnit(text, TARGET) for text in texts))
    index = memory._index
    indexed = time.process_time()
    matches = list(map(memory.near_matches, queries))
    searched = time.process_time()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024

    encoded_sources = index._encoded.tolist()
    agreed = sum(
        (near[0].percent if near else None) == best_percent(query, encoded_sources)
        for query, near in zip(queries[:CHECKED_QUERIES], matches, strict=False)
    )
    row("Sources", "Units", "Indexing, s", "A search, ms", "Peak, MB", "Best match found", "TMX units read a second")
    milliseconds = 1000 * (searched - indexed) / len(queries)
    speed = round(tmx_units_a_second(options.data))
    row(
        options.language,
        options.units,
        indexed - start,
        milliseconds,
        megabytes,
        f"{agreed} of {CHECKED_QUERIES}",
        speed,
    )


if __name__ == "__main__":
    main()
