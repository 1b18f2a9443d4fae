import pickle
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

import hypotaxis
from hypotaxis.pipeline import loading
from hypotaxis.pipeline.loading import copy_parser, load_model

CHINESE = ["雨停了，大家还不肯回家。", "委员会认为新的水泵不能按时交付。"]
ENGLISH = ["The rain stopped, but nobody went home.", "The committee thinks that the new pumps will be late."]


class WantedLabse(MemoryError):
    """Of a kind that `Model.reading` lets through."""


@pytest.fixture
def accurate(monkeypatch):
    """`accurate` with nothing to download: `fast`'s networks stand in for its own, and LaBSE cannot be had."""

    def refuse(*_, **__):
        raise WantedLabse

    monkeypatch.setattr(loading, "_LOADED", {})
    monkeypatch.setattr(loading, "converted_network", lambda folder, exact: load_model().network(folder.name))
    monkeypatch.setattr(loading, "converted_encoder", refuse)
    monkeypatch.setattr(loading, "converted_adapter", refuse)
    loading._accurate_with_labse.cache_clear()
    yield load_model("accurate")
    loading._accurate_with_labse.cache_clear()


def test_a_source_alone_gets_the_recogniser_of_fast_and_says_so(accurate):
    record, _ = hypotaxis.analyze(CHINESE, model="accurate").kept()
    by_fast, _ = hypotaxis.analyze(CHINESE).kept()
    assert record["source"]["difficulty"] == pytest.approx(by_fast["source"]["difficulty"], abs=0.05)
    assert record["signature"].startswith(f"model:accurate@{accurate.digest}|vectors:fast@{load_model().digest}|")


def test_other_jobs_without_links_need_no_labse(accurate, monkeypatch):
    monkeypatch.setattr("hypotaxis.tasks.classification.hierarchy.find_wordnet", lambda: None)  # it is slow to read
    assert len(hypotaxis.parse(CHINESE, model="accurate")) == 2
    assert hypotaxis.similarity("水泵", "pump", model="accurate") == pytest.approx(hypotaxis.similarity("水泵", "pump"))
    assert "水泵" in [term.term for term in hypotaxis.terms(CHINESE, glossary={"水泵": "pump"}, model="accurate")]


@pytest.mark.parametrize(("texts", "model"), [([CHINESE, ENGLISH], "accurate"), ([CHINESE], "accurate+labse")])
def test_links_need_labse_and_so_does_a_user_who_asks_for_it(accurate, texts, model):
    with pytest.raises(WantedLabse):
        hypotaxis.analyze(*texts, model=model)


def test_the_model_without_links_reaches_workers_and_a_classifiers_folder(accurate, tmp_path):
    model = accurate.without_links
    assert pickle.loads(pickle.dumps(model)) is model
    copy_parser(model, tmp_path)
    stored = load_model(tmp_path)
    assert stored.parser_digest == model.parser_digest != accurate.parser_digest
    (ours,), (theirs,) = (each.parser.sides(CHINESE[:1], vectors=True) for each in (model, stored))
    assert np.array_equal(ours.sentences[0].vectors, theirs.sentences[0].vectors)


def test_the_signature_is_printed_in_one_line():
    analysis = hypotaxis.analyze(CHINESE, ENGLISH)
    assert str(analysis).splitlines()[-1] == analysis.summary["signature"]


def test_a_worker_with_another_onnxruntime_is_refused(monkeypatch):
    pickled = pickle.dumps(load_model())
    monkeypatch.setattr(onnxruntime, "__version__", "1.0.0")
    with pytest.raises(hypotaxis.InputError, match=r"A worker has .*ort1\.0\.0"):
        pickle.loads(pickled)


def test_a_run_does_not_go_on_under_another_onnxruntime_and_its_result_still_opens(tmp_path, monkeypatch):
    folder = Path(tmp_path, "result")
    hypotaxis.analyze(CHINESE, ENGLISH, output=folder)
    earlier = f"libs:ort{onnxruntime.__version__},"
    monkeypatch.setattr(onnxruntime, "__version__", "1.0.0")
    with pytest.raises(hypotaxis.InputError, match=earlier):
        hypotaxis.analyze(CHINESE, ENGLISH, output=folder)
    assert earlier in hypotaxis.report(folder).summary["signature"]
