"""A source and its translations, from files of any format. All of it is checked before any of it is parsed."""

import hashlib
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import LANGUAGE_NAMES, main_language
from hypotaxis.core.limits import MAX_TEXTS
from hypotaxis.io.input import Input
from hypotaxis.io.layout.file_pairing import files_in
from hypotaxis.io.layout.symptoms import looks_alternating, looks_untokenized
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.layout.wrapped import is_wrapped
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel_document import DocumentOpener, as_folder
from hypotaxis.io.reader import SAMPLE_ROWS, Row

NamedText = Text | Mapping[str, Text]


class _Translation(NamedTuple):
    name: str | None  # if the caller gives it one
    text: Text
    is_reference: bool


class ParallelText:
    """The segments of a run: rows whose cells are a source and its translations. It can be read more than once.

    `references` are translations too, and come last. With `documents`, the texts need not be aligned.
    Without `pairs`, only the source is read, and plain text is never taken for a table.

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
    ) -> None:
        self.documents = documents
        targets = [*_unpack(translations, is_reference=False), *_unpack(references, is_reference=True)]
        opener = DocumentOpener(encoding, columns, pairs)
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
        self._check_parts()
        samples_by_column = zip(*(part.samples for part in self.parts), strict=True)
        self.samples = [list(islice(chain.from_iterable(samples), SAMPLE_ROWS)) for samples in samples_by_column]
        self.languages = [main_language(sample) if sample else None for sample in self.samples]
        self._check_languages()

    @classmethod
    def of_two(
        cls,
        source: Text,
        translation: Text | None,
        encoding: str | None,
        columns: Columns | None,
        documents: bool = False,
    ) -> "ParallelText":
        """Opens a source with exactly one translation, which may be in the same file."""
        translations = [] if translation is None else [translation]
        texts = cls(source, translations, encoding=encoding, columns=columns, documents=documents)
        translation_count = len(texts.names) - 1
        if translation_count != 1:
            remedy = "Choose one with --columns." if translation_count else "Give its translation as a second file."
            raise InputError(
                f"This takes a source and one translation, and found {translation_count} translations "
                f"for {texts.name}. {remedy}"
            )
        return texts

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(self.parts)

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

    def join_if_wrapped(self) -> None:
        """Makes each paragraph a segment, with a warning, if this is one file of wrapped lines."""
        if is_wrapped(self._lone_file_sample()):
            message = f"The lines of {self.name} are wrapped, so they are joined. With --lines, they stay apart."
            warnings.warn(message, InputWarning, stacklevel=3)
            self.parts[0].inputs[0].join_wrapped_lines()
            self.count = self.parts[0].count

    def check_wrapped(self) -> None:
        """Warns of wrapped lines, for the commands that answer line by line and so cannot join them."""
        if is_wrapped(self._lone_file_sample()):
            message = f"The lines of {self.name} are wrapped in mid-sentence, and each is taken alone."
            warnings.warn(f"{message} Put each paragraph on one line.", InputWarning, stacklevel=3)

    def check_alternating(self) -> None:
        """Warns of one file whose lines seem to be a source and its translation by turns."""
        if looks_alternating(self._lone_file_sample()):
            message = f"The lines of {self.name} take turns in Chinese and English, and are read as one text."
            warnings.warn(f"{message} Put a pair on one line, with a tab between.", InputWarning, stacklevel=3)

    def check_tokenized(self) -> None:
        """Refuses a text that is said to be cut into words, and is not."""
        for name, sample in zip(self.names, self.samples, strict=True):
            if looks_untokenized(sample):
                message = f"{name} has no spaces between its Chinese words."
                raise InputError(f"{message} Leave out --pretokenized to have them found.")

    def _lone_file_sample(self) -> list[str]:
        """Returns the first lines if this is one file of plain text or paragraphs, a segment each, and else none."""
        part = self.parts[0]
        is_lone_file = bool(self.paths) and len(self.names) == 1 and not part.document
        if is_lone_file and not self.documents and part.inputs[0].reader.unit in ("line", "paragraph"):
            return self.samples[0]
        return []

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

    def _check_languages(self) -> None:
        for name, language in zip(self.names[1:], self.languages[1:], strict=True):
            if language and language == self.languages[0]:
                message = f"{name} is in {LANGUAGE_NAMES[language]}, like the source."
                warnings.warn(f"{message} Links are made for Chinese with English.", InputWarning, stacklevel=2)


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
