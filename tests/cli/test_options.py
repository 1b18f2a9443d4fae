"""The options that the public functions and the commands share."""

import re
from dataclasses import fields

import pytest
from typer.main import get_command

import hypotaxis
from hypotaxis.cli.main import app
from hypotaxis.cli.options import RESULT_SUFFIXES
from hypotaxis.core.options import Options
from hypotaxis.io.format import Content
from hypotaxis.io.registry import output_suffixes
from hypotaxis.io.writer import result_suffixes

ALL_OPTIONS = {field.name for field in fields(Options)}
COMMANDS_BY_OPTIONS = {
    "model encoding jobs ray gpu": "analyze align parse clean label split terms",
    "encoding jobs ray": "classify grade",
    "jobs ray": "report select",
    "model encoding jobs": "translate evaluate_parse evaluate_align evaluate_recognizer train_parser train_recognizer "
    "train_terms train_classifier train_grader train_translator",
}
OPTIONS_BY_COMMAND = {
    name: set(options.split()) for options, names in COMMANDS_BY_OPTIONS.items() for name in names.split()
}
REQUIRED_ARGUMENTS = {
    "clean": {"output": "out.tsv"},
    "label": {"output": "out.jsonl"},
    "classify": {"classifier": "folder"},
    "select": {"where": "complex"},
}


@pytest.mark.parametrize("name", OPTIONS_BY_COMMAND)
def test_a_command_has_just_its_shared_options(name):
    command = get_command(app)
    for word in name.split("_"):
        command = command.commands[word]
    assert {parameter.name for parameter in command.params} & ALL_OPTIONS == OPTIONS_BY_COMMAND[name]


@pytest.mark.parametrize("name", OPTIONS_BY_COMMAND)
def test_a_function_refuses_a_misspelt_or_unsupported_option(name, write):
    function = getattr(hypotaxis, name)
    required = {"output": "folder"} if name.startswith("train") else REQUIRED_ARGUMENTS.get(name, {})
    for keyword in "job", *(ALL_OPTIONS - OPTIONS_BY_COMMAND[name]):
        with pytest.raises(TypeError, match=rf"{name}\(\) got an unexpected keyword argument '{keyword}'"):
            function("It rains.", **required, **{keyword: 1})


def test_the_help_names_the_suffixes_that_a_result_can_have():
    """The help spells them out, since asking the registry would import every format for `--help`."""
    assert set(re.findall(r"\.\w+", RESULT_SUFFIXES)) == set(result_suffixes())


def test_the_help_of_clean_names_each_format_of_parallel_text(run):
    named = set(re.findall(r"\.\w+", run("clean", "--help").out))
    assert set(output_suffixes(Content.PARALLEL)) <= named


def test_every_public_name_can_be_imported():
    assert set(OPTIONS_BY_COMMAND) < set(hypotaxis.__all__)
    assert all(hasattr(hypotaxis, name) for name in hypotaxis.__all__)
