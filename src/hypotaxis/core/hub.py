"""The revisions at which models are fetched from the Hugging Face hub, and the progress of a download."""

import logging
import time
from typing import Any

log = logging.getLogger(__name__)

# Every model that is fetched by default, since a branch can move under the weights that were trained on it. A changed
# commit needs a new release, because conversions are cached by the release's number.
PINNED_REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "Helsinki-NLP/opus-mt-en-zh": "408d9bc410a388e1d9aef112a2daba955b945255",
    "Helsinki-NLP/opus-mt-zh-en": "cf109095479db38d6df799875e34039d4938aaa6",
    "google-bert/bert-base-chinese": "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
    "sentence-transformers/LaBSE": "836121a0533e5664b21c7aacc5d22951f2b8b25b",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
PROGRESS_SECONDS = 5  # between two lines
_MEGABYTE = 1_000_000


def logged_progress(name: str) -> type[Any]:
    """Returns a `tqdm_class` for the hub's client, which logs how far a download is and draws nothing."""
    from huggingface_hub.utils.tqdm import tqdm

    next_line = 0.0
    most_bytes = 0  # the client may have one bar for the bytes received, and another for those written

    class LoggedProgress(tqdm):
        def __init__(self, *arguments: Any, **keywords: Any) -> None:
            super().__init__(*arguments, **keywords | {"disable": True})
            self.counts_bytes = keywords.get("unit") == "B"

        def update(self, n: float | None = 1) -> None:
            nonlocal next_line, most_bytes
            self.n += n or 0
            if not self.counts_bytes or (self.total or 0) < _MEGABYTE or self.n <= most_bytes:
                return
            most_bytes = self.n
            if self.n == self.total or time.monotonic() >= next_line:
                log.info("Downloading %s: %.0f of %.0f MB", name, self.n / _MEGABYTE, self.total / _MEGABYTE)
                next_line = time.monotonic() + PROGRESS_SECONDS

    return LoggedProgress


def warn_of_other_revision(name: str, commit: str) -> None:
    log.warning(
        "%s could not be fetched at its pinned revision, so the cached %s is used. Results may differ.", name, commit
    )
