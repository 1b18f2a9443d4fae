"""Glossaries from the released `terms` still open whole. The archive holds them as commit c66495c wrote them."""

import pytest

from hypotaxis.io.glossaries import read_glossary

TRANSLATIONS = {
    "液压泵": "hydraulic pump",
    "减压阀": "relief valve",
    "传感器": "sensor",
    "压力传感器": "pressure sensor",
}
RENDERINGS = {
    "bilingual": {
        "zh": {chinese: [english] for chinese, english in TRANSLATIONS.items()},
        "en": {english: [chinese] for chinese, english in TRANSLATIONS.items()},
    },
    "chinese": {"zh": {term: [] for term in TRANSLATIONS}, "en": {}},
    "english": {"zh": {}, "en": {"pressure sensor": [], "hydraulic pump": [], "relief valve": []}},
}


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "tbx", "jsonl"])
@pytest.mark.parametrize("name", RENDERINGS)
def test_a_released_glossary_gives_its_terms_and_no_others(released, name, suffix):
    assert read_glossary(released / "glossaries" / f"{name}.{suffix}").renderings == RENDERINGS[name]
