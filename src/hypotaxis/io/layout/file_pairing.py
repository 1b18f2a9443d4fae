"""Which files of folders belong together."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import regex

from hypotaxis.core.errors import InputError, InputWarning

RUN_FILE = "_run.json"  # marks a folder of shards
_SOURCE = r"source|src|original|原文"
_MARK = regex.compile(
    rf"(?i)(?:^|[-_. /])(?:{_SOURCE}|target|tgt|trg|translation|zh|cn|zho|chinese|en|eng|english)"
    r"(?:[-_](?:cn|tw|hk|han[st]|us|gb))?(?=$|[-_. /])|原文|译文|中文|英文"
)
_CLUTTER = regex.compile(r"(?i)[.~].*|thumbs\.db|desktop\.ini|__MACOSX")


def files_in(folder: Path) -> list[Path]:
    """At any depth, in the order in which a person would number them, less hidden and lock files."""
    if (folder / RUN_FILE).exists():
        raise InputError(f"{folder} holds a result of `analyze`, not texts. Give it to `report` or `select`.")
    found = [
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(map(_CLUTTER.fullmatch, path.relative_to(folder).parts))
    ]
    if not found:
        raise InputError(f"There is no file in {folder}. Check the path.")
    return sorted(found, key=lambda path: regex.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path).casefold()))


def is_blank(path: Path) -> bool:
    """Among many texts, such a one is a text without words, and no mistake."""
    return path.stat().st_size < 100 and not path.read_bytes().strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe")


def _key(path: Path, folder: Path) -> str:
    """The same for `ch1.zh.txt`, `ch1_en.docx` and `ch1.txt.gz`."""
    name = regex.sub(r"(?i)(\.[a-z]\w*)?(\.gz|\.xz)?$", "", path.relative_to(folder).as_posix(), count=1)
    return _MARK.sub("", name).strip("-_. /").casefold()


def _by_key(folder: Path) -> dict[str, list[Path]]:
    groups = defaultdict(list)
    for path in files_in(folder):
        groups[_key(path, folder)].append(path)
    return groups


def match_files(source: Path, translations: Sequence[Path]) -> list[list[Path | None]]:
    """For each document, its source and then its translations, or None where one is missing.

    Alone, a folder may hold both sides of each document, marked by language or role in their names.
    """
    groups = _by_key(source)
    if not translations:
        marked = all(_MARK.search(path.relative_to(source).as_posix()) for own in groups.values() for path in own)
        if not marked or all(len(own) == 1 for own in groups.values()):
            return [[path] for path in files_in(source)]
        if odd := [own for own in groups.values() if len(own) != 2]:
            raise InputError(f"{odd[0][0]} has {len(odd[0]) - 1} counterparts in {source}, not one. Rename or move it.")
        firsts = [regex.compile(rf"(?i)(?<![a-z])(?:{own})(?![a-z])") for own in (_SOURCE, "zho?|cn|chinese|中文")]
        return [
            [*sorted(own, key=lambda path: [not first.search(str(path.relative_to(source))) for first in firsts])]
            for own in groups.values()
        ]
    sides = [groups, *map(_by_key, translations)]
    for folder, side in zip([source, *translations], sides, strict=True):
        if extra := [paths[0] for key, paths in side.items() if key not in groups]:
            raise InputError(f"{extra[0]} has no counterpart in {source}. Give it its source's name, or move it.")
        if missing := [str(paths[0]) for key, paths in groups.items() if key not in side]:
            message = f"{folder} has no translation of {', '.join(missing[:5])}. It counts as empty."
            warnings.warn(message, InputWarning, stacklevel=2)
        if twins := [paths for paths in side.values() if len(paths) > 1]:
            raise InputError(f"{twins[0][0]} and {twins[0][1]} have one name. Move one of them out of {folder}.")
    return [[side.get(key, [None])[0] for side in sides] for key in groups]
