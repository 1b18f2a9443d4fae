"""The shapes of new networks, and how long each trains. SCALE multiplies the steps and the words."""

from hypotaxis.core.language import Language
from hypotaxis.parsing.networks.layers import TEACHER, NetworkConfig
from hypotaxis.parsing.networks.pretrained import EncoderConfig

TEACHER_NETWORK = TEACHER
TEACHER_ENCODERS = {
    "zh": EncoderConfig("google-bert/bert-base-chinese", layers=10, frozen=3, uncased=True),
    "en": EncoderConfig("FacebookAI/roberta-base", layers=10, frozen=4),
}
STUDENT_NETWORK = NetworkConfig(
    atom_width=192,
    dilations=[1, 1, 2, 1],
    width=256,
    layers=5,
    form_rows=65_521,
    gram_rows=262_139,
    word_rows=131_071,
    dropout=0.1,
    attention_width=64,
    hidden_width=320,
    scorer_per_language=True,
)
SEEDING_ENCODER = "FacebookAI/xlm-roberta-base"  # whose word vectors a new student's tables start from
ESTIMATOR_ENCODER = EncoderConfig("sentence-transformers/LaBSE", layers=8, frozen=3, rank=16)
VECTOR_ENCODER = EncoderConfig("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", layers=12, frozen=12)
VECTOR_WORDS: dict[Language, int] = {"en": 42_000, "zh": 52_000}  # wordfreq's commonest; the table stays under 5 MB
VECTOR_WIDTH = 96  # its cosines then correlate with the encoder's at 0.98

TEACHER_STEPS = {"zh": 6_000, "en": 8_000}
SILVER_WORDS = 2_300_000  # in each language
STUDENT_STEPS = 30_000
LINKER_STEPS = 1_800
ESTIMATOR_STEPS = 2_000
GRAPH_STEPS = 4_000  # of the small estimator
SEEDED_SHARE = 0.5  # of its batches, beside 1 for the ratings

FREQUENCY_BANDS = 800  # all of wordfreq's, which reach down to one use in 100 million words
