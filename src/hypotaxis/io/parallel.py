"""A source and its translations, from files of any format. All of it is checked before any of it is parsed."""

import hashlib
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, count
from pathlib import Path
from typing import NamedTuple

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import LANGUAGE_NAMES, detect_language, main_language
from hypotaxis.core.limits import MAX_TEXTS
from hypotaxis.io.account import report_left_out
from hypotaxis.io.inline import TaggedText
from hypotaxis.io.input import Input
from hypotaxis.io.layout.file_pairing import files_in
from hypotaxis.io.layout.sampling import even_sample
from hypotaxis.io.layout.symptoms import looks_untokenized
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel_document import DocumentOpener, as_folder
from hypotaxis.io.prose import ProseOptions
from hypotaxis.io.reader import OwnColumn, Row, quoted

MAX_MINORITY_SHARE = 0.25  # of a source's segments. With more in the other language, it runs both ways.

NamedText = Text | Mapping[str, Text]


class _Translation(NamedTuple):
    name: str | None  # if the caller gives it one
    text: Text
    is_reference: bool


class ParallelText:
    """The segments of a run: rows whose cells are a source and its translations. It can be read more than once.

    `references` are translations too, and come last. With `documents`, the texts need not be aligned.
    Without `pairs`, a text file or a document is read as it stands, and of other files only the source.
    With `prose`, wrapped lines are joined and paragraphs are paired. `source_only` then drops any translations.
    With `keep_markup`, HTML tags and entities in plain text and tables stay a part of the text.
    With `keep_columns`, the caller carries the `own_columns` of tables into its result.
    Commands open their input through `pipeline/reading.py`.

    Attributes:
        parts: A document for each file of a folder, or else one for all the texts.
        count: The number of segments.
        names: The name of each column, the source first. `samples` and `languages` are in the same order.
        references: The names of the columns that are references.
        paths: All the files that are read.
    """

    def __init__(
        self,
        source: Text,
        translations: Iterable[NamedText] = (),
        references: Iterable[NamedText] = (),
        *,
        encoding: str | None = None,
        columns: Columns | None = None,
        pairs: bool = True,
        documents: bool = False,
        prose: ProseOptions | None = None,
        source_only: bool = False,
        keep_markup: bool = False,
        keep_columns: bool = False,
    ) -> None:
        self.documents = documents
        targets = [*_unpack(translations, is_reference=False), *_unpack(references, is_reference=True)]
        opener = DocumentOpener(encoding, columns, pairs, documents, prose, source_only, keep_markup)
        if folder := as_folder(source):
            self.parts = opener.open_folders(folder, [target.text for target in targets])
        else:
            targets = list(_expand_folders(targets))
            translation_texts = [target.text for target in targets if not target.is_reference]
            reference_texts = [target.text for target in targets if target.is_reference]
            self.parts = [opener.open_texts(source, translation_texts, reference_texts)]
        self.count = sum(part.count for part in self.parts)
        if not self.count:
            raise InputError("There is no line to work on. Give a text, or a list that is not empty.")

        self.name = self.parts[0].inputs[0].name
        self.paths = [text.path for part in self.parts for text in part.inputs if text.path]
        self.names, self.references = _name_columns(self.parts[0].inputs, targets)
        self.own_columns = self._own_columns() if keep_columns and not documents else []
        self._check_parts()
        self._take_samples()
        self._check_languages()
        self._report_reading(str(folder) if folder else None)

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(self.parts)

    def tagged_cells(self) -> Iterator[list[TaggedText | None]]:
        return chain.from_iterable(part.tagged_cells() for part in self.parts)

    def _own_columns(self) -> list[OwnColumn]:
        """Those of a translation's file are named for it, as in `mt.comet`."""
        is_numeric: dict[tuple[int, str], bool] = {}
        for part in self.parts:
            for file, text in enumerate(part.inputs):
                for header, has_numbers in text.reader.own_columns:
                    is_numeric[file, header] = has_numbers and is_numeric.get((file, header), True)
        first_columns = [0, *accumulate(len(text.names) for text in self.parts[0].inputs)]
        return [
            OwnColumn(f"{self.names[first_columns[file]]}.{header}" if file else header, header, file, has_numbers)
            for (file, header), has_numbers in is_numeric.items()
        ]

    @property
    def digest(self) -> str:
        """A hash by which a stopped run knows its input. It takes a pass over all the files."""
        parts = [(part.document, part.count, [text.compute_digest() for text in part.inputs]) for part in self.parts]
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @property
    def trees(self) -> str:
        """Where the trees come from, for the signature: `given`, `parsed` or `mixed`."""
        has_trees = [text.has_trees for part in self.parts for text in part.inputs]
        if all(has_trees):
            return "given"
        return "mixed" if any(has_trees) else "parsed"

    def show_labels(self) -> None:
        """Makes the automatic numbers of paragraphs a part of the source's text."""
        for part in self.parts:
            part.inputs[0].show_labels()

    def in_one_direction(self) -> "ParallelText":
        """Turns the pairs that run against their file's usual direction, for work to which direction means nothing."""
        for part in self.parts:
            if len(part.inputs) == 1:
                part.inputs[0].turn_to_one_direction()
        self._take_samples()
        return self

    def regroup_paragraphs(self, regroup: Callable[[Iterable[Row]], Iterator[Row]]) -> None:
        """Passes the rows of each source through `regroup`, if they are the lines or paragraphs of a lone text."""
        for part in self.parts:
            if len(self.names) == 1 and part.inputs[0].reader.unit in ("line", "paragraph"):
                part.inputs[0].regroup(regroup)
        self.count = sum(part.count for part in self.parts)

    def check_tokenized(self) -> None:
        """Refuses a text that is said to be cut into words, and is not."""
        for name, sample in zip(self.names, self.samples, strict=True):
            if looks_untokenized(sample):
                message = f"{name} has no spaces between its Chinese words."
                raise InputError(f"{message} Leave out --pretokenized to have them found.")

    def _take_samples(self) -> None:
        samples_by_column = zip(*(part.samples for part in self.parts), strict=True)
        self.samples = [even_sample(chain.from_iterable(samples)) for samples in samples_by_column]
        self.languages = [main_language(sample) if sample else None for sample in self.samples]

    def _report_reading(self, folder: str | None) -> None:
        """Tells of a lone file's joined lines, and of what was left out of each file or of a whole folder."""
        inputs = [text for part in self.parts for text in part.inputs]
        groups = [(folder, inputs)] if folder else [(text.name, [text]) for text in inputs]
        for name, texts in groups:
            if not folder and texts[0].is_unwrapped:
                message = f"The lines of {name} are wrapped, so they are joined. With --lines, they stay apart."
                warnings.warn(message, InputWarning, stacklevel=3)
            read_count = sum(sum(text.piece_counts) for text in texts)
            left_out = (part for text in texts for part in text.left_out)
            report_left_out(
                name, read_count, (part for part in left_out if not (part.is_own_column and self.own_columns))
            )

    def _check_parts(self) -> None:
        for part in self.parts:
            column_count = len(part.samples)
            if column_count != len(self.names):
                raise InputError(
                    f"{part.inputs[0].name} has {column_count - 1} translations, and {self.name} has "
                    f"{len(self.names) - 1}. Keep files of one kind in a folder."
                )
            if not self.documents:
                part.check_lengths()

    def _against_direction(self, column: int) -> list[str]:
        """Returns the sampled texts that are not in a column's main language, if there are many."""
        texts = [text for text in self.samples[column] if detect_language(text) != self.languages[column]]
        return texts if len(texts) > MAX_MINORITY_SHARE * len(self.samples[column]) else []

    def _check_scorable(self) -> None:
        """BLEU cuts words in one way for a whole run, so its references must be in one language."""
        has_systems = len(self.names) > 1 + len(self.references)
        if has_systems and any(self._against_direction(self.names.index(name, 1)) for name in self.references):
            raise InputError(
                f"{self.name} runs in both directions, as in {quoted(self._against_direction(0)[0])}. "
                "To score against references, give each direction in its own run."
            )

    def _check_languages(self) -> None:
        if self._against_direction(0):
            self._check_scorable()
            return
        inputs = [text for text in self.parts[0].inputs for _ in text.names]
        for text, name, language in list(zip(inputs, self.names, self.languages, strict=True))[1:]:
            if not language or language != self.languages[0]:
                continue
            message = f"{name} is in {LANGUAGE_NAMES[language]}, like the source."
            if text.path and not text.has_trees:
                raise InputError(f"{message} Give its translation into the other language.")
            warnings.warn(f"{message} Its pairs are flagged as untranslated.", InputWarning, stacklevel=2)


def _unpack(texts: Iterable[NamedText], is_reference: bool) -> Iterator[_Translation]:
    for text in texts:
        if isinstance(text, Mapping):
            yield from (_Translation(name, named_text, is_reference) for name, named_text in text.items())
        else:
            yield _Translation(None, text, is_reference)


def _expand_folders(translations: Iterable[_Translation]) -> Iterator[_Translation]:
    """Beside a source that is no folder, each file in a folder of translations is one of them."""
    for translation in translations:
        if folder := as_folder(translation.text):
            yield from (translation._replace(text=path) for path in files_in(folder))
        else:
            yield translation


def _name_columns(inputs: Sequence[Input], translations: Sequence[_Translation]) -> tuple[list[str], list[str]]:
    """Returns the names of all columns, and of the references among them.

    Of a file that is given as a reference, all columns are references, unless the file itself says which are.
    """
    reference_inputs = []
    for text, translation in zip(inputs[1:], translations, strict=False):  # one folder may have both sides
        if translation.name is not None:
            text.rename(str(translation.name))
        if translation.is_reference and text.reader.references.isdisjoint(text.names):
            reference_inputs.append(text)

    columns = [(text, name) for text in inputs for name in text.names]
    if len(columns) > MAX_TEXTS:
        raise InputError(f"There are more than the limit of {MAX_TEXTS} texts. Compare fewer at a time.")
    names = _distinct_names([name for _, name in columns], [Path(text.name) for text, _ in columns])
    references = [
        distinct_name
        for distinct_name, (text, name) in zip(names[1:], columns[1:], strict=True)
        if text in reference_inputs or name in text.reader.references
    ]
    return names, references


def _distinct_names(names: list[str], files: Sequence[Path]) -> list[str]:
    """Tells columns of one name apart by their files' suffixes or folders, and failing those by number."""
    with_suffixes = [file.name for file in files]
    with_folders = ["/".join(file.parts[-2:]) for file in files]
    for longer_names in with_suffixes, with_folders:
        if len(set(longer_names)) == len(longer_names):
            uses = Counter(names)
            names = [name if uses[name] == 1 else longer for name, longer in zip(names, longer_names, strict=True)]

    taken = ["source"]  # what results call the source, whatever its name
    for name in names[1:]:
        candidates = chain([name], (f"{name} {number}" for number in count(2)))
        taken.append(next(candidate for candidate in candidates if candidate not in taken))
    return [names[0], *taken[1:]]
