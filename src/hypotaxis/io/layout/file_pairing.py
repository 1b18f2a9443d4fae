"""Tells which files of folders belong together."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import LANGUAGE_CODES, NAMES_IN_CHINESE, Language
from hypotaxis.core.lazy_pattern import lazy_pattern

RUN_FILE = "_run.json"  # marks a folder of shards
MAX_BLANK_BYTES = 99  # a larger file is not read to see whether it is blank
_BLANK_BYTES = b" \t\r\n\0\xef\xbb\xbf\xff\xfe"  # white space and byte order marks, in UTF-8 or UTF-16
_NUMBER_WIDTH = 20  # digits, to which the numbers in names are padded for sorting
_UNREAD_CODES = {"chi", "cmn"}  # they name Chinese in a language tag, but not in a file's name

FilesByDocument = Mapping[str, list[Path]]


def _codes(language: Language) -> str:
    return "|".join(code for code in LANGUAGE_CODES[language] if code not in _UNREAD_CODES)


_FLAGS = regex.IGNORECASE | regex.VERBOSE
_SOURCE_WORDS = "source|src|original|原文"
_CHINESE_NAME = NAMES_IN_CHINESE["zh"][0]
_ENGLISH_NAME = NAMES_IN_CHINESE["en"][0]
# What tells a document's two files apart: a role or a language.
_SIDE_MARK = lazy_pattern(
    rf"""(?: ^ | [-_. /] )
         (?: {_SOURCE_WORDS} | target | tgt | trg | translation | {_codes("zh")} | {_codes("en")} )
         (?: [-_] (?: cn | tw | hk | han[st] | us | gb ) )?    # a region or a script
         (?= $ | [-_. /] )
       | 原文 | 译文 | {_CHINESE_NAME} | {_ENGLISH_NAME}       # these need no separator""",
    _FLAGS,
)
_SOURCE_MARK = lazy_pattern(rf"(?<![a-z]) (?: {_SOURCE_WORDS} ) (?![a-z])", _FLAGS)
_CHINESE_MARK = lazy_pattern(rf"(?<![a-z]) (?: {_codes('zh')} | {_CHINESE_NAME} ) (?![a-z])", _FLAGS)
_SUFFIXES = lazy_pattern(r"(?i)(\.[a-z]\w*)?(\.gz|\.xz)?$")
_CLUTTER = lazy_pattern(r"(?i)[.~].*|thumbs\.db|desktop\.ini|__MACOSX")


def files_in(folder: Path) -> list[Path]:
    """Returns the files at any depth, less hidden and lock files, with `ch2` before `ch10`."""
    if (folder / RUN_FILE).exists():
        raise InputError(f"{folder} holds a result of `analyze`, not texts. Give it to `report` or `select`.")
    paths = [
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(map(_CLUTTER.fullmatch, path.relative_to(folder).parts))
    ]
    if not paths:
        raise InputError(f"There is no file in {folder}. Check the path.")
    return sorted(paths, key=_natural_order)


def _natural_order(path: Path) -> str:
    return regex.sub(r"\d+", lambda digits: digits[0].zfill(_NUMBER_WIDTH), str(path).casefold())


def is_blank(path: Path) -> bool:
    """Tells whether a file holds only white space. Among many texts, that is a text without words, and no mistake."""
    return path.stat().st_size <= MAX_BLANK_BYTES and not path.read_bytes().strip(_BLANK_BYTES)


def match_files(source: Path, translations: Sequence[Path]) -> list[tuple[Path, list[Path]]]:
    """Returns each document's source file and its translations.

    Alone, a folder may hold both sides of each document, marked by language or role in their names.
    """
    sources = _group_by_document(source)
    if not translations:
        return _match_within(source, sources)
    targets = [_group_by_document(folder) for folder in translations]
    _check_distinct(source, sources)
    for folder, files in zip(translations, targets, strict=True):
        _check_counterparts(folder, files, source, sources)
        _check_distinct(folder, files)
    return [(paths[0], [files[document][0] for files in targets]) for document, paths in sources.items()]


def _group_by_document(folder: Path) -> FilesByDocument:
    """Groups the files by what is left of their names: `ch1.zh.txt`, `ch1_en.docx` and `ch1.txt.gz` are all `ch1`."""
    groups = defaultdict(list)
    for path in files_in(folder):
        name = _SUFFIXES.sub("", path.relative_to(folder).as_posix(), count=1)
        groups[_SIDE_MARK.sub("", name).strip("-_. /").casefold()].append(path)
    return groups


def _match_within(folder: Path, groups: FilesByDocument) -> list[tuple[Path, list[Path]]]:
    """Pairs the files of one folder if all their names mark a side, and else takes each for a document."""
    names = {path: path.relative_to(folder).as_posix() for paths in groups.values() for path in paths}
    if len(names) == len(groups) or not all(map(_SIDE_MARK.search, names.values())):
        return [(path, []) for path in files_in(folder)]

    def source_first(path: Path) -> tuple[bool, bool]:
        return not _SOURCE_MARK.search(names[path]), not _CHINESE_MARK.search(names[path])

    documents: list[tuple[Path, list[Path]]] = []
    for paths in groups.values():
        if len(paths) != 2:
            raise InputError(f"{paths[0]} has {len(paths) - 1} counterparts in {folder}, not one. Rename or move it.")
        source, translation = sorted(paths, key=source_first)
        documents.append((source, [translation]))
    return documents


def _check_counterparts(folder: Path, files: FilesByDocument, source: Path, sources: FilesByDocument) -> None:
    """Refuses a translation that has no source, and a source that has no translation."""
    for document, paths in files.items():
        if document not in sources:
            raise InputError(f"{paths[0]} has no counterpart in {source}. Give it its source's name, or move it.")
    for document, paths in sources.items():
        if document not in files:
            raise InputError(
                f"{folder} has no translation of {paths[0]}. Add it, or an empty file to count it as untranslated."
            )


def _check_distinct(folder: Path, files: FilesByDocument) -> None:
    for paths in files.values():
        if len(paths) > 1:
            raise InputError(f"{paths[0]} and {paths[1]} have one name. Move one of them out of {folder}.")
