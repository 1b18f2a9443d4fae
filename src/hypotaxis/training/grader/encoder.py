"""The word vectors that a grader learns from, if its parser stands on a pretrained encoder."""

from dataclasses import replace
from pathlib import Path

from hypotaxis.core.language import Language
from hypotaxis.parsing.graphs import read_config
from hypotaxis.pipeline.loading import AligningEncoder, Model, copy_parser, load_model

MAX_LAYERS = 8  # two thirds of a base encoder, since each layer adds to the time of grading


def with_grading_encoder(model: Model, language: Language, scratch: Path) -> Model:
    """Returns a parser whose vectors come from the encoder under its network for this language, without the adapter.

    Vectors for linking words are made to be alike in two languages, and so say less about style. The parser is written
    into `scratch`, where workers find it. A model without an encoder is returned as it is.
    """
    encoder = read_config(model.network(language))["encoder"]
    if not encoder:
        return model
    layers = min(encoder["layers"], MAX_LAYERS)
    aligning = AligningEncoder(name=encoder["name"], layers=layers, frozen=layers, uncased=encoder["uncased"])
    copy_parser(replace(model, manifest=model.manifest | {"aligning": aligning}), scratch)
    return load_model(scratch)
