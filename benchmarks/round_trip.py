"""Sends each docx, XLIFF, PO and subtitle file of the data through `translate`, and compares what comes back."""

import shutil
import subprocess
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch
from zipfile import ZipFile

import polib
import regex
from data import arguments, row
from lxml import etree

import hypotaxis
from hypotaxis.io.markup import Element, local_name
from hypotaxis.io.subtitle_cues import TAG, TIMING
from hypotaxis.tasks.translation.draft import Draft, NearMatch

KINDS = {".docx": "docx", ".xlf": "XLIFF", ".xliff": "XLIFF", ".sdlxliff": "XLIFF", ".po": "PO"}
KINDS |= {".srt": "subtitles", ".vtt": "subtitles"}
SCHEMAS = {"1.2": ["xliff-core-1.2-transitional.xsd"], "2.0": ["xliff_core_2.0.xsd", "matches.xsd", "metadata.xsd"]}
STANDARD_NAMESPACES = "urn:oasis:names:tc:xliff:", "http://www.w3.org/XML/1998/namespace"
OTHER_TARGET_LANGUAGE = regex.compile(rb'(?:target-language="|trgLang="|"Language: )\K(?!zh)[\w-]+')
REBUILT_IN_WORD = "r", "rPr", "t", "proofErr", "lastRenderedPageBreak"


class Copier:
    """A translator that copies its input."""

    def candidates(self, texts: Sequence[str], *_: object) -> list[list[str]]:
        return [[text] for text in texts]


def reversing_drafter(_: object, lines: Sequence[str], *context: object) -> list[Draft]:
    """Turns the words of each line round, so that all tags must move, and gives it a note and a near match."""
    match = NearMatch("a source", "its target", 80)
    return [Draft(" ".join(["此", *reversed(line.split())]), frozenset({"repaired"}), (match,)) for line in lines]


def parse(content: bytes) -> Element:
    return etree.fromstring(content, etree.XMLParser(remove_comments=True, huge_tree=True))


def outline(root: Element) -> list[object]:
    return [(node.tag, dict(node.attrib), (node.text or "").strip(), (node.tail or "").strip()) for node in root.iter()]


def text_of(element: Element) -> str:
    return "".join(element.itertext())


def xliff_is_same(original: Path, draft: Path) -> bool:
    """All but the targets is equal, and so is each target that is neither empty nor a copy of its source."""
    roots = [parse(path.read_bytes()) for path in (original, draft)]
    for before, after in zip(*(root.iter("{*}trans-unit", "{*}segment") for root in roots), strict=True):
        target = before.find("{*}target")
        is_human = target is not None and text_of(target).strip() and target.get("state") != "needs-translation"
        if is_human and outline(target) != outline(after.find("{*}target")):
            return False
    for root in roots:
        etree.strip_elements(root, "{*}target")
        root.attrib.pop("trgLang", None)
    return outline(roots[0]) == outline(roots[1])


def xliff_keeps_codes(original: Path, draft: Path) -> bool:
    """Each target that was written has the inline elements of its source."""

    def codes(element: Element) -> Counter[object]:
        return Counter((node.tag, *node.items()) for node in element.iterdescendants())

    for parent in parse(draft.read_bytes()).iter("{*}trans-unit", "{*}segment"):
        *_, source = parent.iterchildren("{*}source", "{*}seg-source")
        target = parent.find("{*}target")
        if target is not None and "此" in text_of(target) and codes(source) != codes(target):
            return False
    return True


def po_is_same(original: Path, draft: Path) -> bool:
    return original.read_bytes().replace(b"ISO8859-1", b"UTF-8") == draft.read_bytes()  # both are fully translated


def po_keeps_codes(original: Path, draft: Path) -> bool:
    def frame(path: Path) -> list[object]:
        return [(entry.msgid, entry.occurrences, entry.comment) for entry in polib.pofile(path)]

    has_markup = all(entry.msgid.count("`") == entry.msgstr.count("`") for entry in polib.pofile(draft))
    return has_markup and frame(original) == frame(draft)


def has_same_bytes(original: Path, draft: Path) -> bool:
    return original.read_bytes() == draft.read_bytes()


def subtitles_keep_codes(original: Path, draft: Path) -> bool:
    def frame(path: Path) -> tuple[list[str], Counter[str]]:
        text = path.read_bytes().decode()
        return list(filter(TIMING.match, text.split("\n"))), Counter(match[0] for match in TAG.finditer(text))

    return frame(original) == frame(draft)


def members(path: Path) -> dict[str, bytes]:
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def docx_is_same(original: Path, draft: Path) -> bool:
    return members(original) == members(draft)


def docx_keeps_codes(original: Path, draft: Path) -> bool:
    """Every element is still there but the runs of text, which are cut anew."""

    def frame(name: str, content: bytes) -> Counter[object]:
        if not name.endswith(".xml"):
            return Counter([content])
        root = parse(content)
        etree.strip_elements(root, "{*}rPr")
        return Counter((node.tag, *node.items()) for node in root.iter() if local_name(node) not in REBUILT_IN_WORD)

    parts = members(draft)
    return all(frame(name, content) <= frame(name, parts[name]) for name, content in members(original).items())


Check = Callable[[Path, Path], bool]
CHECKS: dict[str, tuple[Check, Check]] = {  # under the copying translator, and under the reversing one
    "docx": (docx_is_same, docx_keeps_codes),
    "XLIFF": (xliff_is_same, xliff_keeps_codes),
    "PO": (po_is_same, po_keeps_codes),
    "subtitles": (has_same_bytes, subtitles_keep_codes),
}


def is_foreign(name: str) -> bool:
    return name.startswith("{") and not name[1:].startswith(STANDARD_NAMESPACES)


def validates(path: Path, schemas: Path) -> bool:
    """A tool's extensions are taken out first, since their schemas are not at hand. A missing namespace is put in."""
    root = parse(path.read_bytes())
    if root.tag == "xliff":
        root = parse(path.read_bytes().replace(b"<xliff", b'<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2"', 1))
    etree.strip_elements(root, *{node.tag for node in root.iter() if is_foreign(node.tag)}, with_tail=False)
    etree.strip_attributes(root, *{name for node in root.iter() for name in node.attrib if is_foreign(name)})
    imports = ""
    for name in SCHEMAS[root.get("version")]:
        namespace = etree.parse(schemas / name).getroot().get("targetNamespace")
        imports += f'<import namespace="{namespace}" schemaLocation="{(schemas / name).absolute().as_uri()}"/>'
    schema = etree.XMLSchema(etree.XML(f'<schema xmlns="http://www.w3.org/2001/XMLSchema">{imports}</schema>'))
    if not schema.validate(root):
        print(f"{path.name}: {schema.error_log[0].message}")
    return not schema.error_log


def is_accepted(kind: str, drafts: Sequence[Path], schemas: Path) -> bool:
    """Whether the schema, msgfmt or LibreOffice takes the drafts. Subtitles are only read again."""
    if kind == "XLIFF":
        return all(validates(draft, schemas) for draft in drafts)
    if kind == "PO":
        commands = (["msgfmt", "--use-fuzzy", "--check-format", "-o", "-", draft] for draft in drafts)
        return all(subprocess.run(command, stdout=subprocess.DEVNULL).returncode == 0 for command in commands)
    if kind == "docx":
        command = ["soffice", "--headless", "--convert-to", "pdf", "--outdir", drafts[0].parent, *drafts]
        subprocess.run(command, capture_output=True, check=True)
        return all(draft.with_suffix(".pdf").exists() for draft in drafts)
    with patch("hypotaxis.api.translate.open_translator", return_value=Copier()):
        return len({len(hypotaxis.translate(draft, jobs=1)) for draft in drafts}) == 1


def round_trip(path: Path, folder: Path) -> tuple[Path, Path, Path]:
    """Returns the original, with Chinese for any other target language that it declares, and its two drafts."""
    original, copied, reversed_ = (folder / f"{prefix}-{path.name}" for prefix in ("original", "copied", "reversed"))
    shutil.copyfile(path, original)
    if path.suffix != ".docx":
        original.write_bytes(OTHER_TARGET_LANGUAGE.sub(b"zh", path.read_bytes()))
    with patch("hypotaxis.api.translate.open_translator", return_value=Copier()):
        hypotaxis.translate(original, output=copied, jobs=1)
        with patch("hypotaxis.api.translate.Drafter.lines", reversing_drafter):
            hypotaxis.translate(original, output=reversed_, overwrite="all", jobs=1)
    return original, copied, reversed_


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("schemas", type=Path, help="a folder with the XLIFF schemas of OASIS, and xml.xsd")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the drafts and their pages")
    options = parser.parse_args()
    warnings.simplefilter("ignore", hypotaxis.InputWarning)
    paths = sorted((options.data.folder / "formats").glob("*/*"))
    row("Format", "Files", "Equal but for the targets", "Reversed, with all codes", "Accepted")
    with TemporaryDirectory() as scratch:
        for kind, (is_same, keeps_codes) in CHECKS.items():
            results = []
            for path in (path for path in paths if KINDS.get(path.suffix) == kind):
                original, copied, reversed_ = round_trip(path, options.keep or Path(scratch))
                accepted = is_accepted(kind, [copied, reversed_], options.schemas)
                results.append((is_same(original, copied), keeps_codes(original, reversed_), accepted))
                if not all(results[-1]):
                    print(f"{path.name}: {results[-1]}")
            row(kind, len(results), *map(sum, zip(*results, strict=True)))


if __name__ == "__main__":
    main()
