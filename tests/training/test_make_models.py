"""`make models`, on toy data with tiny networks."""

import json
import logging
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import toy_data
from safetensors.numpy import load_file

import hypotaxis
from hypotaxis.core.shipped import SHIPPED
from hypotaxis.metrics.indices.tables import look_up_table, using_tables
from hypotaxis.parsing.networks.layers import NetworkConfig
from hypotaxis.parsing.networks.pretrained import EncoderConfig
from hypotaxis.pipeline.loading import MANIFEST, load_model
from hypotaxis.tasks.grading.grader import Grader
from hypotaxis.training import loop
from scripts.models import parsed_pairs, parsers, settings, sources
from scripts.models.__main__ import main
from scripts.models.chain import select_parts, weights_digest
from scripts.models.data import DataFolder
from scripts.models.parts import all_parts
from scripts.models.provenance import read_provenance

OUTPUTS = {part.name: part.output for part in all_parts() if part.output}
CHINESE = "年轻老师喜欢椅子，聪明木匠修理课桌。"
ENGLISH = "young teacher likes chair, clever carpenter mends desk."


def digests(folder):
    return {name: weights_digest(folder / output) for name, output in OUTPUTS.items()}


def make(folders, *options):
    paths = [folders.data, "--work", folders.work, "--output", folders.output]
    main([*map(str, paths), "--jobs", "1", *options])


def stop(*_, **__):
    raise KeyboardInterrupt


def use_toy_settings(patch, encoder):
    tiny_encoder = EncoderConfig(str(encoder), layers=1, frozen=0, rank=4)
    patch.setattr(settings, "TEACHER_ENCODERS", {"zh": tiny_encoder, "en": tiny_encoder})
    patch.setattr(sources, "FURTHER_TREES", [])  # their texts are not in the toy data
    patch.setattr(sources, "RATED_SENTENCES", {"zh": [], "en": []})  # nor are these
    patch.setattr(settings, "SEEDING_ENCODER", str(encoder))
    patch.setattr(settings, "TEACHER_NETWORK", NetworkConfig(32, [1], 32, 1, 509, 1, 1, 0.0))
    patch.setattr(settings, "STUDENT_NETWORK", NetworkConfig(32, [1], 32, 1, 509, 1021, 509, 0.1, 4, 16, 48, True))
    patch.setattr(settings, "TEACHER_STEPS", {"zh": 25, "en": 25})
    patch.setattr(settings, "SILVER_WORDS", 1_000)
    patch.setattr(settings, "STUDENT_STEPS", 40)
    patch.setattr(settings, "LINKER_STEPS", 50)
    patch.setattr(settings, "ESTIMATOR_ENCODER", tiny_encoder)
    patch.setattr(settings, "VECTOR_ENCODER", tiny_encoder)
    patch.setattr(settings, "VECTOR_WORDS", {"en": 100, "zh": 100})
    patch.setattr(settings, "FREQUENCY_BANDS", 400)
    patch.setattr(settings, "ESTIMATOR_STEPS", 5)
    patch.setattr(settings, "GRAPH_STEPS", 100)
    patch.setattr("hypotaxis.training.parser.silver_labels.SHARD_CHARACTERS", 2_000)
    patch.setattr("hypotaxis.training.parser.teach.LEARNING_RATE", 1e-2)
    patch.setattr("hypotaxis.training.parser.distil.DISTILLATION_RATE", 1e-2)
    patch.setattr("hypotaxis.training.parser.distil.BATCH_WORDS", 300)


@pytest.fixture(scope="module")
def built(tmp_path_factory, encoder):
    """The folders of one run of the whole chain."""
    root = tmp_path_factory.mktemp("make")
    folders = SimpleNamespace(data=root / "data", work=root / "work", output=root / "output", cache=root / "cache")
    toy_data.write_data(folders.data, [name for part in all_parts() for name in part.data])
    toy_data.write_wordnet(root / "wordnet")
    manifest = load_model("accurate").manifest | {"aligning": {"name": str(encoder), "layers": 1, "frozen": 1}}
    (folders.output / "accurate").mkdir(parents=True)
    (folders.output / "accurate" / MANIFEST).write_text(json.dumps(manifest))
    folders.cache.mkdir()
    with pytest.MonkeyPatch.context() as patch:
        use_toy_settings(patch, encoder)
        patch.setenv("WNSEARCHDIR", str(root / "wordnet"))
        patch.setattr("huggingface_hub.cached_assets_path", lambda *_: folders.cache)
        make(folders)
        yield folders


@pytest.fixture
def folders(built, tmp_path, monkeypatch):
    """Copies of that run's folders, which a test may change."""
    monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda *_: built.cache)
    copies = {name: shutil.copytree(getattr(built, name), tmp_path / name) for name in ("data", "work", "output")}
    return SimpleNamespace(**copies)


def test_every_shipped_file_belongs_to_a_part_and_is_made_anew(built):
    for path in SHIPPED.rglob("*.*"):
        if path.name not in (MANIFEST, "README.md"):
            assert any(path.is_relative_to(SHIPPED / output) for output in OUTPUTS.values()), path
            assert (built.output / path.relative_to(SHIPPED)).exists()
    assert not digests(built.output).items() & digests(SHIPPED).items()


@pytest.mark.parametrize("name", ["fast", "accurate"])
def test_the_new_models_parse_link_recognise_and_estimate(folders, name):
    model = folders.output / name
    (pair,) = hypotaxis.align(CHINESE, ENGLISH, model=model)
    assert pair.source == ["年轻", "老师", "喜欢", "椅子", "，", "聪明", "木匠", "修理", "课桌", "。"]
    assert {(1, 1), (8, 8)} <= set(pair.links)
    assert hypotaxis.analyze(CHINESE, model=model).segments[0]["source"]["risk"] is not None
    translations = {"whole": ENGLISH, "half": ENGLISH.split(",")[0]}
    whole, half = hypotaxis.analyze(CHINESE, translations, model=model).segments[0]["translations"]
    assert whole["quality"]["estimate"] > half["quality"]["estimate"]


def test_the_small_models_have_the_form_of_the_shipped_ones(built):
    for language in "zh", "en":
        grader = Grader.load(built.output / "graders" / language)
        assert grader.parser == load_model(built.output / "fast").parser_digest
    cuts, shipped_cuts = (load_file(folder / OUTPUTS["cuts"])["weights"] for folder in (built.output, SHIPPED))
    assert (cuts.shape, cuts.dtype) == (shipped_cuts.shape, shipped_cuts.dtype)
    assert load_file(built.output / OUTPUTS["indices"]).keys() == load_file(SHIPPED / OUTPUTS["indices"]).keys()
    with using_tables(built.output / OUTPUTS["indices"]):
        assert look_up_table("noun depths", ["chair"]).tolist() == [1]
        assert np.isnan(look_up_table("academic", ["theory", "chair"])).tolist() == [False, True]
    assert look_up_table("noun depths", ["chair"]) > 1


def test_each_part_records_what_it_stands_on(built):
    present = digests(built.output)
    for part in all_parts():
        if part.output:
            provenance = read_provenance(built.output / part.output)
            assert list(provenance["data"]) == part.data
            assert list(provenance["models"]) == list(part.stands_on)
            assert all(present[name] == digest for name, digest in provenance["models"].items() if name in present)


def test_what_a_shipped_part_records_is_what_ships():
    present = digests(SHIPPED)
    for part in select_parts(all_parts(), ["downstream"]):
        provenance = read_provenance(SHIPPED / part.output)
        if provenance:
            assert provenance["models"].items() <= present.items(), f"Run make models PARTS={part.name}"


def test_a_finished_run_builds_nothing_again(folders, caplog):
    caplog.set_level(logging.INFO, "scripts")
    before = digests(folders.output)
    (folders.output / "estimator.onnx").unlink()
    make(folders)
    assert digests(folders.output) == before
    assert {message for message in caplog.messages if "building" in message} == {
        "silver-zh: building",  # which finds that it has enough
        "silver-en: building",
    }


def test_the_same_seed_gives_the_same_files_from_pairs_that_are_parsed_already(folders, monkeypatch):
    names = ["lexicon", "linker-fast", "recognizer-accurate", "cuts"]
    before = digests(folders.output)
    for name in names:
        shutil.rmtree(folders.work / name)
    monkeypatch.setattr(parsed_pairs, "_parse_and_store", stop)
    make(folders, "--parts", *names)
    assert digests(folders.output) == before


def test_a_stopped_student_goes_on_to_the_same_weights(folders, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "hypotaxis")
    before = digests(folders.output)
    shutil.rmtree(folders.work / "student")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "CHECKPOINT_SECONDS", -1)
        patch.setattr(parsers.Validator, "__call__", stop)
        make(folders, "--parts", "student")
    make(folders, "--parts", "student")
    assert "going on from step" in caplog.text
    assert digests(folders.output) == before


def test_a_teacher_goes_on_from_the_present_one_once_and_for_a_time(folders, caplog):
    before = digests(folders.output)
    options = "--parts", "teacher-zh", "--start", "present", "--minutes", "0.002"
    make(folders, *options)
    after = digests(folders.output)
    assert [name for name in before if before[name] != after[name]] == ["teacher-zh"]
    provenance = read_provenance(folders.output / OUTPUTS["teacher-zh"])
    assert provenance["start"] == before["teacher-zh"]
    assert provenance["settings"]["minutes"] == pytest.approx(0.002)
    assert "build them too: student linker-accurate recognizer-accurate recognizer-fast" in caplog.text
    make(folders, *options)
    assert digests(folders.output) == after


def test_a_part_alone_stands_on_the_shipped_others_and_follows_its_data(folders):
    shutil.rmtree(folders.output)
    make(folders, "--parts", "cuts")
    first = digests(folders.output)
    assert [name for name, digest in digests(SHIPPED).items() if digest != first[name]] == ["cuts"]
    (name,) = sources.ENGLISH_SPLITS
    toy_data.write_file(folders.data, name, DataFolder(folders.data).lines(name)[:-10])
    make(folders, "--parts", "cuts")
    assert digests(folders.output)["cuts"] != first["cuts"]


def test_held_out_sentences_are_in_no_raw_text_and_no_pairs(tmp_path, monkeypatch):
    toy_data.write_file(tmp_path, "treebanks/zh_toy-dev.conllu", ["# text = 門開了。"])
    toy_data.write_file(tmp_path, "test/wmt22-toy.tsv", ["雨停了。\tThe rain stopped."])
    toy_data.write_file(tmp_path, "mono/zh.txt", ["门开了！", "天黑了。雨停了。"])
    toy_data.write_file(tmp_path, "pairs/toy.tsv", ["不下雨了。\tthe rain stopped", "他来了。\tHe came."])
    data = DataFolder(tmp_path)
    monkeypatch.setitem(sources.RAW_TEXT, "zh", ["mono/zh.txt"])
    assert list(parsers.raw_sentences("zh", SimpleNamespace(data=data, seed=0))) == ["天黑了。"]
    assert "门开了！" not in data.sample_texts("mono/zh.txt", "zh", 2, 0)
    assert data.sample_pairs("pairs/toy.tsv", 2, 0) == [("他来了。", "He came.")]
    assert data.share_of_pairs("pairs/toy.tsv", 1) == [("他来了。", "He came.")]


@pytest.mark.parametrize(
    ("parts", "seeded_pairs", "message"),
    [
        ("estimator", "pairs-restricted/novels.tsv", "No shipped model may learn"),
        ("estimator", "test/wmt22-zhen.tsv", "No shipped model may learn"),
        ("estimator", "pairs/missing.tsv", "has no pairs/missing.tsv"),
        ("estimator,flag", "pairs/missing.tsv", "no part 'flag'"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(tmp_path, monkeypatch, parts, seeded_pairs, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sources, "ESTIMATOR_RATINGS", {})
    monkeypatch.setattr(sources, "SEEDED_PAIRS", {seeded_pairs: 500})
    with pytest.raises(SystemExit, match=message):
        main(["data", "--parts", parts])
    assert not list(Path().iterdir())


def test_parts_come_after_those_that_they_stand_on():
    names = [part.name for part in all_parts()]
    for index, part in enumerate(all_parts()):
        assert set(part.stands_on) <= set(names[:index])
    assert [part.name for part in select_parts(all_parts(), ["student"])] == ["silver-zh", "silver-en", "student"]
    assert [part.name for part in select_parts(all_parts(), ["downstream"])] == names[names.index("lexicon") :]
