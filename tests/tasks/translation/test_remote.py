from pathlib import Path
from urllib.parse import quote

import docx
import pytest

import hypotaxis
from hypotaxis.io.parallel import ParallelText
from hypotaxis.tasks.translation.servers import connection


def test_a_server_gets_the_key_the_terms_and_the_text_apart(server):
    glossary = {"压板": "platen", "阀": "valve"}
    drafts = hypotaxis.translate("压板很重。", translator=f"{server.url}/chat/completions", glossary=glossary)
    assert drafts == ["The platen is heavy."]
    (request,) = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.authorization == "Bearer s3cret"
    assert request.body["model"] == "small"
    assert request.prompt.endswith("terms: 压板 = platen")


def test_of_a_table_of_pairs_only_the_source_is_translated(server, write):
    path = write("a.tsv", "原文\t译文\n门开了。\tAn old draft.\n")
    assert hypotaxis.translate(path, translator=server.url) == ["The door opened."]


def test_passing_troubles_are_waited_out(server, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 1)
    server.troubles += [429, "silence", 503]
    assert hypotaxis.translate("门开了。", translator=server.url) == ["The door opened."]
    assert server.waits == [1, 2, 4]


@pytest.mark.parametrize(
    ("troubles", "message"), [([401], "Set HYPOTAXIS_API_KEY"), ([307], "status 307"), ([500] * 5, "after 5 tries")]
)
def test_a_failure_is_one_message_without_the_key(server, run, troubles, message):
    server.troubles += troubles
    done = run("translate", "-", "--translator", server.url, "-o", "out.txt", stdin="门开了。")
    assert done.code == 2
    assert message in done.err
    assert "s3cret" not in done.err
    assert len(server.requests) == len(troubles)
    assert not list(Path().iterdir())


def test_keys_stay_with_their_own_servers(server, monkeypatch):
    monkeypatch.setattr(connection, "_is_local", lambda host: False)
    with pytest.raises(hypotaxis.InputError, match="not encrypted"):
        hypotaxis.translate("门开了。", translator=server.url)
    with pytest.raises(hypotaxis.InputError, match="holds a password") as raised:
        hypotaxis.translate("门开了。", translator=server.url.replace("//", "//me:hunter2@"))
    assert "hunter2" not in str(raised.value)
    assert not server.requests


def test_openais_key_goes_to_no_other_server(server, monkeypatch):
    monkeypatch.delenv(connection.KEY_VARIABLE)
    monkeypatch.setenv("OPENAI_API_KEY", "other")
    server.models.append("large")
    with pytest.raises(hypotaxis.InputError, match="It has: small, large"):
        hypotaxis.translate("门开了。", translator=server.url)
    hypotaxis.translate("门开了。", translator=server.url, served_model="large")
    assert server.requests[0].authorization is None


def test_drafts_in_every_format_with_a_memory(server, run, write):
    hypotaxis.analyze(["The lamp went out."], ["灯灭了。"], output="memory.tmx")
    write("in.txt", "门开了。灯灭了。\n\n<水>开了。\n压板很重。\n")
    outputs = ["-o", "out.txt", "-o", "out.xlf", "-o", "out.docx"]
    done = run("translate", "in.txt", "--translator", server.url, "--memory", "memory.tmx", *outputs)
    text = Path("out.txt").read_text("utf-8")
    assert text == "The door opened. The lamp went out.\n\n<水>开了。\nThe platen is heavy.\n"
    assert "line 3: The translator gave nothing usable" in done.err
    assert "灯灭了。" not in [request.text for request in server.requests]
    for name in "out.xlf", "out.docx":
        assert next(iter(ParallelText(Path(name)))).cells == ["门开了。灯灭了。", "The door opened. The lamp went out."]
    assert [row.id for row in ParallelText(Path("out.xlf"))] == ["1", "3", "4"]


def test_the_key_is_hidden_however_it_is_escaped(server, monkeypatch):
    key = "abcDEF/123456+xyz"
    monkeypatch.setenv(connection.KEY_VARIABLE, key)
    echoes = (
        key.replace("/", r"\/"),
        key.replace("+", r"\u002B"),
        quote(key, ""),
        quote(quote(key, "")),
        key.replace("+", " "),
    )
    assert connection.Server(server.url).describe(",".join(echoes)).endswith(": …,…,…,…,…")


def test_a_refused_sentence_or_an_endless_thought_costs_only_its_line(server, run):
    done = run(
        "translate", "-", "--translator", server.url, "-o", "o.xlf", "-o", "o.txt", stdin="拒绝。\n门开了。\n水开了。"
    )
    assert Path("o.txt").read_text("utf-8").splitlines() == ["拒绝。", "The door opened.", "水开了。"]
    assert "line 1: The server refused" in done.err
    assert "line 3: The translator gave nothing" in done.err
    assert Path("o.xlf").read_text("utf-8").count("<note>") == 2


@pytest.mark.parametrize("count", [1, 200])
def test_a_server_that_refuses_everything_ends_the_run_early(server, count):
    with pytest.raises(hypotaxis.InputError, match="status 400"):
        hypotaxis.translate([f"拒绝{number}。" for number in range(count)], translator=server.url)
    assert len(server.requests) < 50


def test_a_confirmed_translation_is_kept_and_not_promoted(server, write):
    unit = '<trans-unit id="a"><source>阀。</source><target state="translated">Valve.</target></trans-unit>'
    xliff = write("in.xlf", f'<xliff><file source-language="zh" target-language="en">{unit}</file></xliff>')
    assert hypotaxis.translate(xliff, translator=server.url, output="o.xlf") == ["Valve."]
    assert [row.settled for row in ParallelText(Path("o.xlf"))] == [("translated", "Valve.")]


def test_a_draft_keeps_the_number_that_word_shows(server, write):
    document = docx.Document()
    document.add_paragraph("门开了。", "List Number")
    document.save("a.docx")
    assert hypotaxis.translate(Path("a.docx"), translator=server.url) == ["1. The door opened."]


def test_text_in_the_target_language_is_not_copied_silently(server):
    with pytest.raises(hypotaxis.InputError, match="in Chinese already"):
        hypotaxis.translate("门开了。", to="zh", translator=server.url, output="out.txt")
    assert not Path("out.txt").exists()


@pytest.mark.parametrize(
    "units",
    [
        '<group translate="no"><trans-unit id="a"><source>别动。</source></trans-unit></group>'
        '<trans-unit id="b" approved="yes"><source>阀。</source><target>Valve.</target></trans-unit>'
        '<trans-unit id="c"><source>门开了。</source><target state="new"/></trans-unit>',
        '<unit id="a" translate="no"><segment><source>别动。</source></segment></unit><unit id="b">'
        '<segment state="final"><source>阀。</source><target>Valve.</target></segment>'
        "<segment><source>门开了。</source></segment></unit>",
    ],
)
def test_locked_and_approved_units_are_kept_and_stay_so(server, write, units):
    xliff = write("in.xlf", f'<xliff><file source-language="zh" target-language="en">{units}</file></xliff>')
    assert hypotaxis.translate(xliff, translator=server.url, output="o.xlf") == ["别动。", "Valve.", "The door opened."]
    assert len(server.requests) == 1
    states = [row.settled for row in ParallelText(Path("o.xlf"))]
    assert states == [("locked", "别动。"), ("approved", "Valve."), ("unconfirmed", "The door opened.")]
