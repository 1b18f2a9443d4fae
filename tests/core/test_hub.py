import io
import json

import pytest

from hypotaxis.core import hub
from hypotaxis.core.hub import PINNED_REVISIONS, logged_progress
from hypotaxis.core.shipped import SHIPPED
from hypotaxis.parsing.networks.pretrained import fetch
from hypotaxis.recognition.designs import DEFAULT_ENCODER
from hypotaxis.tasks.translation import model_folder
from scripts.models import settings

LABSE = "sentence-transformers/LaBSE"
OLDER_COMMIT = "c0ffee00" * 5


def unreachable(*_, **__):
    raise OSError


def test_every_default_model_is_pinned():
    names = {DEFAULT_ENCODER, settings.SEEDING_ENCODER}
    for setting in vars(settings).values():
        configs = setting.values() if isinstance(setting, dict) else [setting]
        names |= {config.name for config in configs if isinstance(config, settings.EncoderConfig)}
    for path in (SHIPPED / "accurate").rglob("*.json"):
        config = json.loads(path.read_bytes())
        names |= {config[key]["name"] for key in ("encoder", "aligning") if config.get(key)}
    assert names == {name for name in PINNED_REVISIONS if "opus-mt" not in name}


@pytest.mark.parametrize("name", [LABSE, "someone/else"])
def test_an_encoder_is_fetched_at_its_pin_if_it_has_one(name, monkeypatch):
    revisions = []
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, revision, **__: revisions.append(revision))
    assert [fetch(name)] == revisions == [PINNED_REVISIONS.get(name)]


def test_offline_another_cached_revision_of_an_encoder_serves_with_a_warning(monkeypatch, caplog):
    monkeypatch.setattr("huggingface_hub.hf_hub_download", unreachable)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda _, file: f"snapshots/{OLDER_COMMIT}/{file}")
    monkeypatch.setattr(hub.log, "handlers", [caplog.handler])
    assert fetch(LABSE) == OLDER_COMMIT
    assert f"the cached {OLDER_COMMIT} is used" in caplog.text


def test_offline_another_cached_revision_of_a_translator_serves(tmp_path, monkeypatch):
    snapshot = tmp_path / "models--Helsinki-NLP--opus-mt-zh-en/snapshots" / OLDER_COMMIT
    snapshot.mkdir(parents=True)
    for name in model_folder.MARIAN_CONFIG, model_folder.MARIAN_TORCH_WEIGHTS, *model_folder.VOCABULARY_FILES:
        (snapshot / name).touch()

    def download(_, revision, local_files_only, **__):
        return snapshot if local_files_only and revision is None else unreachable()

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    assert model_folder.find_folder("opus-mt", "en") == snapshot


def test_a_download_logs_its_start_and_its_end_once_and_draws_nothing(monkeypatch):
    lines = []
    monkeypatch.setattr(hub.log, "info", lambda message, *values: lines.append(message % values))
    monkeypatch.setattr(hub, "PROGRESS_SECONDS", 3600)
    screen = io.StringIO()
    progress = logged_progress("a/b")
    bars = [progress(total=30_000_000, unit="B", file=screen) for _ in ("received", "written")]
    for _ in range(3):
        for bar in bars:
            bar.update(10_000_000)
    assert lines == ["Downloading a/b: 10 of 30 MB", "Downloading a/b: 30 of 30 MB"]
    assert not screen.getvalue()
