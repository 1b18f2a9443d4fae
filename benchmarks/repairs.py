"""Measures what `translate` does for a glossary's terms and for Chinese punctuation, and whether its edits are safe.

`--show` prints the edits and the guided drafts, to be labelled. `--dev` takes the part on which the rules were written.
"""

import json
import random
import unicodedata
import warnings
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import sacrebleu
from data import arguments, row
from translators import (
    TRANSFER_STEPS,
    Splits,
    bleu,
    extract_glossary,
    fine_tune,
    pairs_of,
    patents,
    sources_of,
    targets_of,
)

import hypotaxis
from hypotaxis.core.hashing import digest
from hypotaxis.core.language import Language
from hypotaxis.io.glossaries import read_glossary
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.translation.backend import Search
from hypotaxis.tasks.translation.loading import open_translator
from hypotaxis.tasks.translation.punctuation import full_width
from hypotaxis.tasks.translation.repairs.editing import repair_drafts
from hypotaxis.tasks.translation.repairs.faults import Requirements
from hypotaxis.tasks.translation.splicing import apply_edits
from hypotaxis.training.translator.corpus import Bitext

LABELS = Path(__file__).parents[1] / "labels" / "repairs.tsv"
LABELLED_DRAFTS = 50
TEST_SENTENCES = 800
SENTENCE_STEP = 3  # every third sentence is translated
MAX_SHOWN_SOURCE = 90  # characters, of a source whose draft by the model is labelled
CONTEXT = {"zh": 18, "en": 55}  # characters that are shown on each side of an edit


def _entries(text: str) -> dict[str, str]:
    return dict(entry.split("=") for entry in text.split(","))


# Words that patents often negate, with renderings that the translations often lack. They are added to the glossary.
NEGATED_IN_DEV = _entries(
    "导电=electrically conductive,透明=transparent,透光=light-transmissive,透水=water-permeable,可溶=soluble,"
    "可拆卸=detachable,可见=visible,稳定=steady,均匀=homogeneous,对称=symmetrical,饱和=saturated,连续=continuous,"
    "规则=regular,接触=touch,重叠=overlap,影响=influence,污染=contamination,损坏=harm,变形=deform,脱落=detach,"
    "泄漏=leak,堵塞=clog,改变=alter,增加=raise,超过=surpass,满足=fulfil,匹配=match,支持=support,溶剂=dissolvent,"
    "毒性=toxicity,副作用=adverse effect,腐蚀=corrode,磁性=magnetic,线性=linear,必要=requisite,准确=precise,"
    "方便=handy,安全=secure,正常=normal,占用=occupy,干扰=disturbance,损伤=injury,添加剂=additive,间隙=clearance"
)
NEGATED_IN_TEST = _entries(
    "产生=generate,发生=happen,适用=applicable,兼容=compatible,依赖=depend,松动=loosen,晃动=wobble,断裂=fracture,"
    "破坏=ruin,磨损=abrade,生锈=rust,残留=residue,限制=restrict,足够=adequate,合理=rational,理想=ideal,便利=expedient,"
    "平整=even,精确=exact,清晰=distinct,牢固=sturdy,灵活=flexible,一致=uniform,相等=equal,降低=lower,伤害=hurt,"
    "浪费=squander,暴露=expose,刺激=irritate,识别=identify,造成=cause,引起=provoke,实现=attain,损失=loss,符合=obey,"
    "添加=add,拆卸=dismount,更换=exchange,清洗=wash,移动=displace,转动=revolve,遮挡=obstruct,有效=efficacious"
)


class Case(NamedTuple):
    """Something to label."""

    kind: str
    key: str  # a hash of its texts
    shown: str


def patent_glossary(splits: Splits, work: Path, dev: bool) -> Glossary:
    path = work / "glossary.json"
    if not path.exists():
        path.write_text(json.dumps(extract_glossary(splits.train + splits.raw).renderings["zh"]))
    return read_glossary(json.loads(path.read_text()) | NEGATED_IN_DEV | ({} if dev else NEGATED_IN_TEST))


def has_negated_term(source: str, to: Language, glossary: Glossary) -> bool:
    required = Requirements(source, to, glossary)
    if not required.polarity.most:
        return False
    return any(required.polarity.negations_of(match.start, match.end) for match in required.occurrences)


def with_negated_term(pairs: Bitext, glossary: Glossary) -> Bitext:
    return [
        (chinese, english)
        for chinese, english in dict.fromkeys(pairs)
        if has_negated_term(chinese, "en", glossary) or has_negated_term(english, "zh", glossary)
    ]


def edit_cases(kind: str, drafts: Mapping[str, str], to: Language, glossary: Glossary) -> Iterator[Case]:
    for source, repair in repair_drafts(drafts, to, load_model(), glossary).items():
        for edit in repair.edits:
            before = repair.draft[max(edit.start - CONTEXT[to], 0) : edit.start]
            after = repair.draft[edit.end : edit.end + CONTEXT[to]]
            shown = f"{source}\n    {before}⟦{repair.draft[edit.start : edit.end]} → {edit.text}⟧{after}"
            yield Case(kind, digest([source, repair.draft, apply_edits(repair.draft, [edit])]), shown)


def both_ways(remark: str, pairs: Bitext, glossary: Glossary) -> list[Case]:
    reversed_pairs = {english: chinese for chinese, english in pairs}
    return [
        *edit_cases(f"into en{remark}", dict(pairs), "en", glossary),
        *edit_cases(f"into zh{remark}", reversed_pairs, "zh", glossary),
    ]


def report(cases: list[Case], show: bool) -> None:
    """Prints the count of each label for each kind. A case that was not drawn for labelling has none."""
    rows = [line.split("\t") for line in LABELS.read_text().splitlines()[1:]] if LABELS.exists() else []
    labels = {key: label for key, _, label in rows}
    if show:
        for case in cases:
            if case.key not in labels:
                print(case.key, case.kind, case.shown)
    for (kind, label), count in sorted(Counter((kind, labels.get(key, "no label")) for kind, key, _ in cases).items()):
        row(kind, label, count)


def edits(args: Namespace) -> None:
    """Edits the model's drafts, and people's translations, in which a change of meaning can only be an edit's.

    The test has no sentence that the development part has, and no model learned from it.
    """
    splits = patents(args.data, args.work)
    glossary = patent_glossary(splits, args.work, args.dev)
    pairs = splits.dev + splits.test if args.dev else splits.raw[:TEST_SENTENCES]
    negated_pairs = with_negated_term(pairs + splits.raw, glossary)
    seen = set() if args.dev else set(with_negated_term(negated_pairs, patent_glossary(splits, args.work, dev=True)))
    pairs = [pair for pair in pairs if pair not in negated_pairs]
    negated_pairs = [pair for pair in negated_pairs if pair not in seen]
    row("pairs with a negated term", len(negated_pairs))

    folder = fine_tune(args.work, "transfer", splits, TRANSFER_STEPS)
    sources = [source for source in sources_of(pairs[::2]) if len(source) <= MAX_SHOWN_SOURCE]
    beams = open_translator(folder, "en", load_model(), None, None).candidates(sources, "en", Search(beam=1))
    drafts = {source: beam[0] for source, beam in zip(sources, beams, strict=True)}
    of_model = list(edit_cases("of the model's drafts", drafts, "en", glossary))
    negated = both_ways(", beside a negated term", negated_pairs, glossary)
    others = both_ways("", pairs, glossary)
    cases = negated + of_model + others
    random.Random(0).shuffle(cases)
    report(cases, args.show)


def terms(args: Namespace) -> None:
    splits = patents(args.data, args.work)
    glossary = patent_glossary(splits, args.work, dev=True)  # the shorter one
    translator = fine_tune(args.work, "transfer", splits, TRANSFER_STEPS)
    test = (splits.dev if args.dev else splits.test)[::SENTENCE_STEP]
    sources = sources_of(test)
    plain = hypotaxis.translate(sources, translator=translator, jobs=1)
    guided = hypotaxis.translate(sources, translator=translator, glossary=glossary, jobs=1)
    requirements = [Requirements(source, "en", glossary) for source in sources]
    occurrences = sum(len(required.occurrences) for required in requirements)
    row("", "sentences", "terms", "% as given", "BLEU", "chrF")
    for name, drafts in ("no glossary", plain), ("--glossary", guided):
        missing = sum(map(len, map(Requirements.missing_terms, requirements, drafts)))
        chrf = sacrebleu.corpus_chrf(drafts, [targets_of(test)]).score
        row(name, len(test), occurrences, 100 * (1 - missing / occurrences), bleu(test, drafts), chrf)
    cases = [
        Case("guided draft", digest(texts), "\n    ".join(texts))
        for texts in zip(sources, plain, guided, strict=True)
        if texts[1] != texts[2] and len(texts[0]) <= MAX_SHOWN_SOURCE
    ]
    report(cases[:LABELLED_DRAFTS], args.show)


def punctuation(args: Namespace) -> None:
    """Scores people's translations against themselves, after the NFKC through which OPUS-MT's vocabulary puts them."""
    pairs = [pair[::-1] for pair in pairs_of(args.data, "test/wmt21-enzh" if args.dev else "test/wmt22-enzh")]
    narrow = [unicodedata.normalize("NFKC", reference) for reference in targets_of(pairs)]
    row("after NFKC", len(pairs), bleu(pairs, narrow))
    row("with full-width marks", len(pairs), bleu(pairs, list(map(full_width, narrow, sources_of(pairs)))))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (edits, terms, punctuation)}
    parser = arguments(__doc__, *parts)
    parser.add_argument("work", type=Path)
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore", hypotaxis.InputWarning)
    for name in options.only:
        parts[name](options)
