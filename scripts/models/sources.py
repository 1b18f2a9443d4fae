"""The data that each shipped model learns from. A change here must be followed in the model card.

A name is a path in the data folder, without its `.xz`. A number is the size of a random sample, which SCALE multiplies.
"""

# No part may list these files. Their sentences are also dropped from all raw text and pairs.
HELD_OUT = [
    "treebanks/*-dev.conllu",
    "treebanks/*-test.conllu",
    "test/wmt2[1-9]*.tsv",
    "test/flores*.tsv",
    "test/tico19.tsv",
]

# Nor may it list these: further test sets, and data that is for experiments only or has no licence.
FORBIDDEN = [
    "pairs-restricted/*",
    "mt/*",
    "alignment/pud.tsv",
    "splitting/*-test.tsv",
    "splitting/bisect-*",
    "errors/mqm-2021-*",
    "errors/mqm-ted-*",
    "errors/esa-*",
    "errors/qe-*",
    "errors/translationese-*",
]

# The teachers and the student
TREEBANKS = {
    "zh": ["treebanks/zh_genres-train.conllu"],
    "en": ["treebanks/en_ewt-train.conllu", "treebanks/en_gum-train.conllu"],
}
FURTHER_TREES = ["trees/further.jsonl", "trees/written.conllu"]  # Chinese, in the repository's labels/
GSD_TREEBANKS = ["treebanks/zh_gsdsimp-train.conllu"]  # converted, they join the silver trees
SEGMENTED_DOCUMENTS = ["clauses/gcdt.jsonl"]  # and so do the teacher's trees over these words
DEVELOPMENT_TREEBANKS = {  # only scored, for the log
    "zh": ["treebanks/zh_genres-dev.conllu"],
    "en": ["treebanks/en_ewt-dev.conllu"],
}
DICTIONARY = "lexicons/cc-cedict.txt"  # for the segmenters and the lexicon

# The silver trees. Of a table of pairs, the language's column is taken.
_RAW_PAIRS = [
    "pairs/cataclysm-dda.tsv",
    "pairs/lctt-open-source-articles.tsv",
    "pairs/news-commentary.tsv",
    "pairs/tatoeba.tsv",
    "pairs/wesnoth.tsv",
    "test/wmt17.tsv",
    "test/wmt18.tsv",
    "test/wmt19-enzh.tsv",
    "test/wmt19-zhen.tsv",
    "test/wmt20-enzh.tsv",
    "test/wmt20-zhen.tsv",
]
RAW_TEXT = {
    "zh": [
        "mono/zh-abstracts.txt",
        "mono/zh-dialogue.txt",
        "mono/zh-fiction.txt",
        "mono/zh-gov-reports.txt",
        "mono/zh-laws.txt",
        "mono/zh-luxun.txt",
        "mono/zh-reviews.txt",
        "mono/zh-tech-lctt.txt",
        "mono/zh-voa.txt",
        "mono/zh-wiki-cmrc.txt",
        "mono/zh-wiki-commonvoice.txt",
        "mono/zh-wiki-drcd.txt",
        "mono/zh-wiki-extracts.txt",
        "mono/zh-wiki-xquad.txt",
        "segmentation/pt-raw.txt",
        *_RAW_PAIRS,
    ],
    "en": [
        "mono/en-abstracts.txt",
        "mono/en-advice.txt",
        "mono/en-conversation.txt",
        "mono/en-fiction.txt",
        "mono/en-forum.txt",
        "mono/en-government.txt",
        "mono/en-legal.txt",
        "mono/en-news.txt",
        "mono/en-nonfiction.txt",
        "mono/en-patents.txt",
        "mono/en-questions.txt",
        "mono/en-reviews.txt",
        "mono/en-science.txt",
        "mono/en-speeches.txt",
        "mono/en-travel.txt",
        "mono/en-wikipedia-articles.txt",
        "mono/en-wikipedia.txt",
        *_RAW_PAIRS,
    ],
}

# The n-grams, with the DICTIONARY. No WMT text is counted, so that rated sources are as new to them as a user's are.
NGRAM_TEXT = {
    language: [name for name in names if not name.startswith("test/")] for language, names in RAW_TEXT.items()
}

# The lexicon, with the DICTIONARY. A SCALE below 1 takes that share of each file.
LEXICON_PAIRS = [
    "pairs/angular-docs.tsv",
    "pairs/bible.tsv",
    "pairs/cataclysm-dda.tsv",
    "pairs/comprehensive-rust.tsv",
    "pairs/dart-docs.tsv",
    "pairs/debian-handbook.tsv",
    "pairs/debian-manuals.tsv",
    "pairs/django-docs.tsv",
    "pairs/freeciv.tsv",
    "pairs/gimp-help.tsv",
    "pairs/gnome-help.tsv",
    "pairs/kubernetes-docs.tsv",
    "pairs/lctt-open-source-articles.tsv",
    "pairs/libreoffice-help.tsv",
    "pairs/news-commentary.tsv",
    "pairs/open-source-guides.tsv",
    "pairs/paws-x.tsv",
    "pairs/plfa.tsv",
    "pairs/postgresql-docs.tsv",
    "pairs/python-docs.tsv",
    "pairs/rust-book.tsv",
    "pairs/tatoeba.tsv",
    "pairs/wesnoth.tsv",
    "pairs/xquad.tsv",
]

# The linkers
LINKED_PAIRS = "alignment/tsinghua-dev.tsv"

# The recognisers, the cuts and the estimators. A smaller sample of a file is the beginning of a larger one, and is
# parsed with it if its size is a multiple of 500. `accurate` parses only the NEWS and the sources of the RATINGS.
NEWS = {
    "test/wmt18.tsv": 1_000,
    "test/wmt19-enzh.tsv": 1_000,
    "test/wmt19-zhen.tsv": 1_000,
    "test/wmt20-enzh.tsv": 500,
    "test/wmt20-zhen.tsv": 1_000,
}
SELF_LABELLED_PAIRS = {  # for the recogniser of `fast`, beside the news that `accurate` labels
    "test/wmt17.tsv": 2_000,
    "test/wmt18.tsv": 3_500,
    "test/wmt19-enzh.tsv": 1_500,
    "test/wmt19-zhen.tsv": 2_000,
    "test/wmt20-zhen.tsv": 2_000,
    "pairs/lctt-open-source-articles.tsv": 1_000,
    "pairs/tatoeba.tsv": 1_500,
}
# Translations that people rated, under Apache-2.0 or CC0. With HOLD_OUT, the last set is left out, so that it can test.
RATINGS = [
    "errors/mqm-2020-zhen.jsonl",
    "errors/mqm-bio2-zhen.jsonl",
    "errors/mqm-bio2-enzh.jsonl",
    "errors/mqm-bio1-enzh.jsonl",
    "errors/mlqe-pe-enzh.jsonl",
    "errors/mqm-2022-zhen-scores.jsonl",
]
TEST_RATINGS = RATINGS[-1]
ESTIMATOR_RATINGS = {  # with their shares of the batches. The first sets the scale of the estimate.
    "errors/mqm-2020-zhen.jsonl": 0.62,
    "errors/mqm-bio2-zhen.jsonl": 0.08,
    "errors/mqm-bio2-enzh.jsonl": 0.09,
    "errors/mqm-bio1-enzh.jsonl": 0.02,
    "errors/mlqe-pe-enzh.jsonl": 0.19,
}
SEEDED_PAIRS = {  # in which faults are seeded for the small estimator
    "test/wmt17.tsv": 2_000,
    "test/wmt18.tsv": 3_500,
    "test/wmt19-enzh.tsv": 1_500,
    "test/wmt19-zhen.tsv": 2_000,
    "pairs/cataclysm-dda.tsv": 1_500,
    "pairs/lctt-open-source-articles.tsv": 1_000,
    "pairs/libreoffice-help.tsv": 1_000,
    "pairs/tatoeba.tsv": 1_500,
}
# The cuts also learn from the clause units of SEGMENTED_DOCUMENTS. WMT17 is kept to test them.
CHINESE_CUT_PAIRS = {"test/wmt18.tsv": 1_000, "test/wmt19-zhen.tsv": 1_000}  # for the sentences that were left whole
CHINESE_SPLIT_PAIRS = {  # only those whose translator split the Chinese sentence
    "test/wmt18.tsv": 1_000,
    "test/wmt19-zhen.tsv": 500,
    "pairs/cataclysm-dda.tsv": 1_000,
    "pairs/lctt-open-source-articles.tsv": 1_000,
    "pairs/news-commentary.tsv": 500,
}
ENGLISH_SPLITS = {"splitting/wikisplit-dev.tsv": 5_000}

# The reference tables of the indices, beside WordNet 3.0
CEFR_WORDS = ["lexicons/cefrj_words.tsv", "lexicons/octanove_c1c2_words.tsv"]
HSK_WORDS = "lexicons/hsk30_words.tsv"
HSK2_WORDS = "lexicons/hsk20_words.tsv"
HSK_CHARACTERS = "lexicons/hsk30_chars.tsv"
ACADEMIC_TEXT = {
    "zh": {"mono/zh-abstracts.txt": 10_000, "mono/zh-wiki-extracts.txt": 10_000},
    "en": {"mono/en-science.txt": 10_000, "mono/en-nonfiction.txt": 10_000, "mono/en-abstracts.txt": 10_000},
}
GENERAL_TEXT = {
    "zh": {"mono/zh-voa.txt": 10_000, "mono/zh-fiction.txt": 10_000, "mono/zh-dialogue.txt": 10_000},
    "en": {
        "mono/en-fiction.txt": 10_000,
        "mono/en-conversation.txt": 10_000,
        "mono/en-speeches.txt": 10_000,
        "mono/en-travel.txt": 10_000,
        "mono/en-wikipedia.txt": 10_000,
    },
}

# The graders. Of CEFR-SP, only the Wikipedia sentences outside its test split are taken: the rest is non-commercial.
ENGLISH_LEVELS = "complexity/cefr_sp.jsonl"
# Texts of the training split. With 60, the grader took all news for B1.
ELEMENTARY_NEWS = {"complexity/onestop_english.jsonl": 10}
# Our own levels, in the repository's labels/
RATED_SENTENCES = {"zh": ["levels/rated_zh.jsonl"], "en": ["levels/rated_en.jsonl"]}  # places in the RATED_TEXT
WRITTEN_SENTENCES = {"zh": "levels/sentences_zh.tsv", "en": "levels/sentences_en.tsv"}
WRITTEN_TEXTS = {"zh": "levels/texts_zh.tsv", "en": "levels/texts_en.tsv"}  # they also set the cut scores
RATED_TEXT = {
    "zh": [
        "pairs/tatoeba.tsv",
        "mono/zh-abstracts.txt",
        "mono/zh-dialogue.txt",
        "mono/zh-fiction.txt",
        "mono/zh-gov-reports.txt",
        "mono/zh-voa.txt",
        "mono/zh-wiki-extracts.txt",
    ],
    "en": [
        "pairs/tatoeba.tsv",
        "mono/en-abstracts.txt",
        "mono/en-fiction.txt",
        "mono/en-nonfiction.txt",
        "mono/en-speeches.txt",
    ],
}
