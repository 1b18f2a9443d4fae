"""The records of one task. All that it needs of other tasks comes with it, so any worker can make them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, TypeVar

from hypotaxis.core.language import OTHER_LANGUAGE, Language, main_language
from hypotaxis.core.normalization import digest
from hypotaxis.core.segment import Cell, Side, cell_text
from hypotaxis.core.words import Words
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.pharaoh import GivenLinks, LinkLines
from hypotaxis.metrics.indices.astred import count_astred
from hypotaxis.metrics.indices.catalogue import IndexCounter, choose_families
from hypotaxis.metrics.indices.family import needed_counts
from hypotaxis.metrics.indices.norms import Norms, norms_family
from hypotaxis.metrics.indices.tables import tables_digest
from hypotaxis.metrics.measure import PooledMeasure
from hypotaxis.metrics.quality.scores import scores_signature
from hypotaxis.metrics.quality.term_checks import check_terms
from hypotaxis.pipeline.describe import (
    RESULT_FORMAT,
    Record,
    add_classes,
    add_indices,
    add_scores,
    add_terms,
    add_translation,
    add_units,
    describe_sources,
)
from hypotaxis.pipeline.stream import SideParser, Stream, Task
from hypotaxis.results.comparisons import MEASURES
from hypotaxis.results.partial_totals import sides_of

R = TypeVar("R")
CONTEXT = 1_000  # letters before a task, which hold the words of any index's window


class Job(NamedTuple):
    task: Task
    links: list[LinkLines]
    before: list[list[Cell | Side]]  # each column's last cells of the same document


def jobs_of(stream: Stream, links: Sequence[GivenLinks] = (), context: bool = False) -> Iterator[Job]:
    recent, document = [deque[tuple[Cell | Side, int]]() for _ in stream.texts.names], None
    for task in stream.tasks():
        before = [[cell for cell, _ in own if task.rows[0].document == document] for own in recent]
        yield Job(task, [own.take(len(task.rows)) for own in links], before)
        for at, row in enumerate(task.rows) if context else ():
            for own, cell in zip(recent, (column[at] for column in task.columns), strict=True):
                if row.document != document:
                    own.clear()
                if size := sum(map(str.isalnum, cell.text if isinstance(cell, Side) else cell_text(cell))):
                    own.append((cell, size + (own[-1][1] if own else 0)))  # the letters up to its end
                while own and own[-1][1] - own[0][1] >= CONTEXT:
                    own.popleft()
            document = row.document
    for given in links:
        given.finish()


def _languages(texts: ParallelText) -> list[set[Language]]:
    """Of each column, through all files."""
    parts = ([sample for own in part.inputs for sample in own.samples] for part in texts.parts)
    return [{main_language(own) for own in column if own} for column in zip(*parts, strict=True)]


@dataclass(frozen=True)
class Analyzer:
    reading: SideParser
    signature: str
    names: list[str]
    references: list[str]
    language: Language  # of the translations
    tallies: list[IndexCounter]  # for each column
    compared: list[PooledMeasure]  # indices of two trees
    classes: bool

    @classmethod
    def of(
        cls,
        stream: Stream,
        classes: bool = True,
        links: bool = False,
        measures: str | Iterable[str] = (),
        norms: Norms | None = None,
    ) -> "Analyzer":
        texts, settings = stream.texts, {"links": "given"} if links else {}
        spoken = [
            own for name, own in zip(texts.names, texts.languages, strict=True) if own and name in texts.references
        ]
        language = spoken[0] if spoken else OTHER_LANGUAGE[texts.languages[0] or "zh"]
        if 0 < len(texts.references) < len(texts.names) - 1:
            settings["scores"] = scores_signature(len(texts.references), language)
        languages = _languages(texts)
        families = choose_families(measures, set().union(*languages), len(languages) > 1, MEASURES)
        families += [norms_family(norms)] if norms else []
        tallies = [
            IndexCounter([own for own in families if own.count and own.language in (None, *kind)]) for kind in languages
        ]
        compared = [index for own in families if not own.count for index in own.indices]
        if families:
            settings["indices"] = digest(
                [[index.key for own in families for index in own.indices], norms, tables_digest()]
            )
        signature = stream.signature(**settings)
        return cls(stream.reading, signature, texts.names, texts.references, language, tallies, compared, classes)

    @property
    def needs_context(self) -> bool:
        return any(own.families for own in self.tallies)

    def __call__(self, job: Job) -> list[Record]:
        (done, rows, columns), model, glossary = job.task, self.reading.model, self.reading.glossary
        ours, *theirs = every = list(map(self.reading, columns))
        records = describe_sources(self.names[0], ours, words := Words.of(ours))
        for at, (name, sides) in enumerate(zip(self.names[1:], theirs, strict=True)):
            links = job.links[at].between(ours, sides) if at < len(job.links) else model.aligner.links(ours, sides)
            add_translation(records, words, name, sides, other := Words.of(sides), links, name in self.references)
            if self.compared:
                counts, last = count_astred(words, other, links), (own["translations"][-1] for own in records)
                add_indices(last, "change", self.compared, {key: counts[key] for key in needed_counts(self.compared)})
            if glossary:
                add_terms(records, (check_terms(glossary, *own) for own in zip(ours, sides, links, strict=True)))
        described = zip(*map(sides_of, records), strict=True)
        for tally, sides, before, column in zip(self.tallies, every, job.before, described, strict=True):
            if tally.families:
                counts = tally(sides, [row.document for row in rows], self.reading(before))
                add_indices(column, "measures", tally.indices, counts)
        add_scores(records, self.language)
        if self.classes:
            add_classes(records, words, model.recognizer)
            add_units(records, words)
        head = {"format": RESULT_FORMAT, "signature": self.signature}
        return [
            head | {"segment": at, "line": row.line, "id": row.id, "document": row.document} | record
            for at, (row, record) in enumerate(zip(rows, records, strict=True), done + 1)
        ]


def map_records(stream: Stream, work: Callable[[Record], R]) -> Iterator[R]:
    """What `work` makes of each segment's record, which has no class."""
    analyzer, jobs = Analyzer.of(stream, classes=False), ((job.task.done, job) for job in jobs_of(stream))
    return chain.from_iterable(stream.run(lambda job: list(map(work, analyzer(job))), jobs))
