"""The parts of the shipped models, in the order of their dependence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from importlib.metadata import version

from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.pipeline.model_cache import digest_files
from scripts.models import (
    aligners,
    cuts,
    estimators,
    frequencies,
    glosses,
    graders,
    indices,
    inflections,
    ngrams,
    parsers,
    recognizers,
    settings,
    sources,
    vectors,
)
from scripts.models.job import Job
from scripts.models.labels import LABELS

_FAST_ALIGNER = ["student", "lexicon", "linker-fast"]
_ACCURATE_PARSER = ["teacher-zh", "teacher-en"]
_ACCURATE_ALIGNER = [*_ACCURATE_PARSER, "lexicon", "linker-accurate"]
_BOTH_MODELS = [*_ACCURATE_ALIGNER, "student", "linker-fast", "ngrams"]

# The weights by which the parser's parts share MINUTES
_TEACHER_TIME = 0.15
_SILVER_TIME = 0.175
_STUDENT_TIME = 0.35


@dataclass(frozen=True)
class Part:
    """One file or folder of weights, with all that decides its content.

    Attributes:
        output: Its place among the shipped weights. Silver trees have none, and stay in the work folder.
        stands_on: The names of the parts whose output it uses.
        files: The data that it reads whole.
        samples: The data that it draws samples from, each group with their sizes.
        settings: Whatever else it must be built anew for, in a form that JSON can hold.
        time_weight: Above 0 for the parts of the parser, which a time limit applies to.
    """

    name: str
    output: str | None
    build: Callable[[Job], None]
    stands_on: Sequence[str] = ()
    files: Sequence[str] = ()
    samples: Sequence[Mapping[str, int]] = ()
    settings: Mapping[str, object] = field(default_factory=dict)
    time_weight: float = 0

    @property
    def data(self) -> list[str]:
        return sorted(set(self.files).union(*self.samples))

    @property
    def is_downstream(self) -> bool:
        """Whether it stands on the parser, rather than being a part of it."""
        return not self.time_weight


def _labels_digest() -> str:
    return digest_files([LABELS / name for name in sources.FURTHER_TREES])


def _teacher(language: Language) -> Part:
    dictionary = [sources.DICTIONARY] if language == "zh" else []
    return Part(
        f"teacher-{language}",
        f"accurate/{language}",
        partial(parsers.build_teacher, language),
        files=[*sources.TREEBANKS[language], *dictionary],
        settings={
            "network": asdict(settings.TEACHER_NETWORK),
            "encoder": asdict(settings.TEACHER_ENCODERS[language]),
            "steps": settings.TEACHER_STEPS[language],
            "labels": _labels_digest() if language == "zh" else None,
        },
        time_weight=_TEACHER_TIME,
    )


def _silver_trees(language: Language) -> Part:
    partly_labelled = [*sources.GSD_TREEBANKS, *sources.SEGMENTED_DOCUMENTS] if language == "zh" else []
    return Part(
        f"silver-{language}",
        None,
        partial(parsers.label_raw_text, language),
        stands_on=[f"teacher-{language}"],
        files=[*sources.RAW_TEXT[language], *partly_labelled],
        time_weight=_SILVER_TIME,
    )


def _student() -> Part:
    text_files = [
        name for language in LANGUAGE_NAMES for name in (*sources.TREEBANKS[language], *sources.RAW_TEXT[language])
    ]
    return Part(
        "student",
        "fast/student",
        parsers.build_student,
        stands_on=[*_ACCURATE_PARSER, "silver-zh", "silver-en"],
        files=[*text_files, sources.DICTIONARY],
        settings={
            "network": asdict(settings.STUDENT_NETWORK),
            "seeding_encoder": settings.SEEDING_ENCODER,
            "steps": settings.STUDENT_STEPS,
        },
        time_weight=_STUDENT_TIME,
    )


def _linker(model: str, parser: Sequence[str]) -> Part:
    return Part(
        f"linker-{model}",
        f"{model}/linker.onnx",
        partial(aligners.build_linker, model),
        stands_on=[*parser, "lexicon"],
        files=[sources.LINKED_PAIRS],
        settings={"steps": settings.LINKER_STEPS},
    )


def _grader(language: Language) -> Part:
    labels = [*sources.RATED_SENTENCES[language], sources.WRITTEN_SENTENCES[language], sources.WRITTEN_TEXTS[language]]
    teachers_levels = [sources.ENGLISH_LEVELS] if language == "en" else []
    return Part(
        f"grader-{language}",
        f"graders/{language}",
        partial(graders.build, language),
        stands_on=["student", "inflections", "indices"],
        files=[*sources.RATED_TEXT[language], *teachers_levels],
        samples=[sources.ELEMENTARY_NEWS] if language == "en" else [],
        settings={"labels": digest_files(LABELS / name for name in labels)},
    )


def _frequencies(language: Language) -> Part:
    return Part(
        f"frequencies-{language}",
        f"frequencies/{language}.json.xz",
        partial(frequencies.build, language),
        settings={"wordfreq": version("wordfreq"), "bands": settings.FREQUENCY_BANDS},
    )


def all_parts() -> list[Part]:
    """Returns the parts, each after those that it stands on."""
    return [
        *map(_teacher, LANGUAGE_NAMES),
        *map(_silver_trees, LANGUAGE_NAMES),
        _student(),
        Part(
            "lexicon",
            "fast/lexicon.safetensors",
            aligners.build_lexicon,
            stands_on=["student"],
            files=[*sources.LEXICON_PAIRS, sources.DICTIONARY],
        ),
        Part(
            "ngrams",
            "ngrams.safetensors",
            ngrams.build,
            files=[*sources.NGRAM_TEXT["zh"], *sources.NGRAM_TEXT["en"], sources.DICTIONARY],
        ),
        Part(
            "vectors",
            "vectors.safetensors",
            vectors.build,
            settings={
                "encoder": asdict(settings.VECTOR_ENCODER),
                "words": settings.VECTOR_WORDS,
                "width": settings.VECTOR_WIDTH,
            },
        ),
        _linker("fast", ["student"]),
        _linker("accurate", _ACCURATE_PARSER),
        Part(
            "recognizer-accurate",
            "accurate/recognizer",
            recognizers.build_accurate,
            stands_on=_BOTH_MODELS,
            files=sources.RATINGS,
            samples=[sources.NEWS],
        ),
        Part(
            "recognizer-fast",
            "fast/recognizer",
            recognizers.build_fast,
            stands_on=_BOTH_MODELS,
            files=sources.RATINGS,
            samples=[sources.NEWS, sources.SELF_LABELLED_PAIRS],
        ),
        Part(
            "cuts",
            "cuts.safetensors",
            cuts.build,
            stands_on=_FAST_ALIGNER,
            files=sources.SEGMENTED_DOCUMENTS,
            samples=[sources.ENGLISH_SPLITS, sources.CHINESE_CUT_PAIRS, sources.CHINESE_SPLIT_PAIRS],
        ),
        Part(
            "estimator-accurate",
            "accurate/estimator",
            estimators.build_encoder,
            files=list(sources.ESTIMATOR_RATINGS),
            settings={
                "encoder": asdict(settings.ESTIMATOR_ENCODER),
                "steps": settings.ESTIMATOR_STEPS,
                "shares": sources.ESTIMATOR_RATINGS,
            },
        ),
        Part(
            "estimator",
            "estimator.onnx",
            estimators.build_graph_network,
            stands_on=[*_FAST_ALIGNER, "ngrams"],
            files=list(sources.ESTIMATOR_RATINGS),
            samples=[sources.SEEDED_PAIRS],
            settings={"steps": settings.GRAPH_STEPS, "shares": [sources.ESTIMATOR_RATINGS, settings.SEEDED_SHARE]},
        ),
        *map(_frequencies, LANGUAGE_NAMES),
        Part("inflections", "inflections.json", inflections.build),
        Part(
            "glosses",
            "glosses.json.xz",
            glosses.build,
            files=[sources.DICTIONARY, sources.HSK_WORDS, *sources.CEFR_WORDS],
        ),
        Part(
            "indices",
            "indices/reference.safetensors",
            indices.build,
            stands_on=["student"],
            files=[*sources.CEFR_WORDS, sources.HSK_WORDS, sources.HSK2_WORDS, sources.HSK_CHARACTERS],
            samples=[*sources.ACADEMIC_TEXT.values(), *sources.GENERAL_TEXT.values()],
        ),
        *map(_grader, LANGUAGE_NAMES),
    ]
