"""The analyser turns one job into the records of its segments.

All that a job needs of earlier jobs comes with it, so any worker can analyse it.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, TypeVar

from hypotaxis.core.arrays import Array
from hypotaxis.core.hashing import digest
from hypotaxis.core.language import OTHER_LANGUAGE, Language, main_language
from hypotaxis.core.records import RESULT_FORMAT, SegmentRecord, TranslationRecord
from hypotaxis.core.segment import Cell, Side
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.pharaoh import GivenLinks, LinkLines
from hypotaxis.io.reader import OwnColumn
from hypotaxis.metrics.catalogue import MEASURES
from hypotaxis.metrics.column import Column
from hypotaxis.metrics.faults.pair import CheckedSide, Surroundings
from hypotaxis.metrics.indices.astred import count_astred
from hypotaxis.metrics.indices.catalogue import IndexCounter, choose_families
from hypotaxis.metrics.indices.family import Family, needed_counts
from hypotaxis.metrics.indices.norms import Norms, norms_family
from hypotaxis.metrics.indices.tables import tables_digest
from hypotaxis.metrics.measure import Counts, PooledMeasure
from hypotaxis.metrics.quality.scores import count_scores, scores_signature
from hypotaxis.pipeline.describe import NO_INDICES, CountedIndices, describe_source, describe_translation
from hypotaxis.pipeline.file_checks import FileChecks, text_of
from hypotaxis.pipeline.stream import SideParser, Stream, Task

R = TypeVar("R")
CONTEXT_LETTERS = 1_000  # before a task; enough to hold the words of any index's window


class Job(NamedTuple):
    """A task, with what it needs from outside itself."""

    task: Task
    links: list[LinkLines]  # that a user gave, for the first translations
    context: list[list[Cell | Side]]  # each column's last cells before the task, if they are of its first document
    surroundings: list[list[Surroundings]]  # for each translation and segment


class _RecentCells:
    """The last cells of one column's current document, as many as hold CONTEXT_LETTERS letters."""

    def __init__(self) -> None:
        self._document: str | None = None
        self._letters = 0
        self._cells: deque[tuple[Cell | Side, int]] = deque()  # each with the count of letters up to its end

    def of_document(self, document: str) -> list[Cell | Side]:
        if document != self._document:
            return []
        return [cell for cell, _ in self._cells]

    def append(self, cell: Cell | Side, document: str) -> None:
        if document != self._document:
            self._cells.clear()
            self._document = document
        text = text_of(cell)
        letters = sum(map(str.isalnum, text))
        if not letters:
            return
        self._letters += letters
        self._cells.append((cell, self._letters))
        while self._letters - self._cells[0][1] >= CONTEXT_LETTERS:
            self._cells.popleft()


def jobs_of(stream: Stream, links: Sequence[GivenLinks] = (), context: bool = False) -> Iterator[Job]:
    """Yields each task with its lines of the given links and, with `context`, the cells just before it."""
    recent_by_column = [_RecentCells() for _ in stream.texts.names]
    file_checks = FileChecks(stream)
    for task in stream.tasks():
        yield Job(
            task,
            links=[link_file.take(len(task.rows)) for link_file in links],
            context=[recent.of_document(task.rows[0].document) for recent in recent_by_column],
            surroundings=file_checks.read(task),
        )
        if context:
            for recent, cells in zip(recent_by_column, task.columns, strict=True):
                for cell, row in zip(cells, task.rows, strict=True):
                    recent.append(cell, row.document)
    for link_file in links:
        link_file.finish()


def _target_language(texts: ParallelText) -> Language:
    """Returns the language of the first reference that has one, or else the one that the source is not in."""
    for name, language in zip(texts.names, texts.languages, strict=True):
        if language and name in texts.references:
            return language
    return OTHER_LANGUAGE[texts.languages[0] or "zh"]


def _column_languages(texts: ParallelText) -> list[set[Language]]:
    """Returns the languages that each column has, through all the files of a folder."""
    samples_by_part = ([sample for text in part.inputs for sample in text.samples] for part in texts.parts)
    return [{main_language(sample) for sample in samples if sample} for samples in zip(*samples_by_part, strict=True)]


def _index_counter(families: Iterable[Family], languages: set[Language]) -> IndexCounter:
    """Returns a counter of those families of one side's indices that fit a column in these languages."""
    return IndexCounter([family for family in families if family.count and family.language in (None, *languages)])


@dataclass(frozen=True)
class Analyzer:
    """The settings of one analysis. It travels to the workers, and is called there on each job."""

    side_parser: SideParser
    signature: str
    names: list[str]  # of the source and then of each translation
    references: list[str]  # the names of the translations that are references
    target_language: Language
    index_counters: list[IndexCounter]  # one for each column
    change_indices: list[PooledMeasure]  # those that compare two trees
    labels: bool  # whether the source gets its classes, spans and units
    own_columns: list[OwnColumn]

    @classmethod
    def of(
        cls,
        stream: Stream,
        classes: bool = True,
        links: bool = False,
        measures: str | Iterable[str] = (),
        norms: Norms | None = None,
    ) -> "Analyzer":
        """Makes the analyser for a stream. `links` says whether a user gives any, and `measures` names indices."""
        texts = stream.texts
        target_language = _target_language(texts)
        languages = _column_languages(texts)
        families = choose_families(measures, set().union(*languages), len(languages) > 1, MEASURES)
        if norms:
            families.append(norms_family(norms))

        settings = {}
        if len(texts.names) > 1:
            settings["estimator"] = stream.side_parser.model.estimator_digest
        if links:
            settings["links"] = "given"
        if 0 < len(texts.references) < len(texts.names) - 1:
            settings["scores"] = scores_signature(len(texts.references), target_language)
        if families:
            keys = [index.key for family in families for index in family.indices]
            settings["indices"] = digest([keys, norms, tables_digest()])

        return cls(
            side_parser=stream.side_parser,
            signature=stream.signature(**settings),
            names=texts.names,
            references=texts.references,
            target_language=target_language,
            index_counters=[_index_counter(families, column_languages) for column_languages in languages],
            change_indices=[index for family in families if not family.count for index in family.indices],
            labels=classes,
            own_columns=texts.own_columns,
        )

    @property
    def needs_context(self) -> bool:
        """Whether jobs need the cells before them, as the moving windows of some indices do."""
        return any(counter.needs_context for counter in self.index_counters)

    def __call__(self, job: Job) -> list[SegmentRecord]:
        """Parses, links and measures the job's segments, and returns their records."""
        task = job.task
        columns = [Column(name, self.side_parser(cells)) for name, cells in zip(self.names, task.columns, strict=True)]
        sources = describe_source(
            columns[0],
            labels=self.labels,
            recognizer=self.side_parser.model.recognizer if self.labels else None,
            indices=self._count_indices(job, columns, 0),
        )
        translations = self._describe_translations(job, columns)
        records: list[SegmentRecord] = [
            {
                "format": RESULT_FORMAT,
                "signature": self.signature,
                "segment": task.done + position + 1,
                "line": row.line,
                "id": row.id,
                "document": row.document,
                "source": sources[position],
                "translations": [records[position] for records in translations],
            }
            for position, row in enumerate(task.rows)
        ]
        if self.own_columns:
            for record, row in zip(records, task.rows, strict=True):
                record["columns"] = {column.name: column.value_in(row) for column in self.own_columns}
        return records

    def _describe_translations(self, job: Job, columns: Sequence[Column]) -> list[list[TranslationRecord]]:
        """Returns each translation's records."""
        source, *translations = columns
        model = self.side_parser.model
        score_counts = self._count_scores(translations)
        checked_sources = list(map(CheckedSide, source.sides)) if translations else []
        records = []
        for position, translation in enumerate(translations):
            alignments = model.aligner.align(source.sides, translation.sides)
            if position < len(job.links):
                given_links = job.links[position].between(source.sides, translation.sides)
                alignments = [ours._replace(links=links) for ours, links in zip(alignments, given_links, strict=True)]
            links = [alignment.links for alignment in alignments]
            records.append(
                describe_translation(
                    source,
                    translation,
                    alignments,
                    checked_sources=checked_sources,
                    estimator=model.estimator,
                    surroundings=job.surroundings[position],
                    reference=translation.name in self.references,
                    glossary=self.side_parser.glossary,
                    indices=self._count_indices(job, columns, position + 1),
                    change_indices=self._count_change_indices(source, translation, links),
                    score_counts=score_counts.get(translation.name),
                )
            )
        return records

    def _count_indices(self, job: Job, columns: Sequence[Column], position: int) -> CountedIndices:
        counter = self.index_counters[position]
        if not counter.families:
            return NO_INDICES
        documents = [row.document for row in job.task.rows]
        context = self.side_parser(job.context[position]) if counter.needs_context else []
        column = columns[position]
        return CountedIndices(counter.indices, counter(column.sides, documents, context, column.words))

    def _count_change_indices(self, source: Column, translation: Column, links: Sequence[Array]) -> CountedIndices:
        if not self.change_indices:
            return NO_INDICES
        counts = count_astred(source.words, translation.words, links)
        return CountedIndices(self.change_indices, {name: counts[name] for name in needed_counts(self.change_indices)})

    def _count_scores(self, translations: Sequence[Column]) -> dict[str, Counts]:
        """Returns the counts of BLEU and chrF by name, for each translation that is no reference, if another is one."""
        texts = {column.name: [side.text for side in column.sides] for column in translations}
        references = [lines for name, lines in texts.items() if name in self.references]
        outputs = {name: lines for name, lines in texts.items() if name not in self.references}
        if not references or not outputs:
            return {}
        counts = count_scores(list(outputs.values()), references, self.target_language)
        return dict(zip(outputs, counts, strict=True))


def map_records(stream: Stream, work: Callable[[SegmentRecord], R]) -> Iterator[R]:
    """Yields what `work` makes of each segment's record, in the workers. The source has no classes, spans or units."""
    analyzer = Analyzer.of(stream, classes=False)

    def analyze_job(job: Job) -> list[R]:
        return [work(record) for record in analyzer(job)]

    jobs = ((job.task.done, job) for job in jobs_of(stream))
    return chain.from_iterable(stream.run(analyze_job, jobs))
