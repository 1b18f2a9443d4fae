"""Servers that differ from OpenAI's, fail, or stand behind a proxy; and what they are told."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from chat_server import completion, set_only_proxy, usual_response
from given_splits import given_split

import hypotaxis
from hypotaxis.tasks.translation.context import Contexts
from hypotaxis.tasks.translation.servers import connection, prompts

DOOR = "门开了。"
NUMBERED = [f"第{number}号门开了。" for number in range(1, 41)]


def by_number(request):
    return completion(f"Door {request.text[1:-5]} opened.")


def request_for(server, text):
    return next(request for request in server.requests if request.text == text)


def has_temperature(body):
    return "temperature" in body


def has_system_message(body):
    return body["messages"][0]["role"] == "system"


@pytest.mark.parametrize(
    ("is_refused", "status", "error", "kept"),
    [
        (has_temperature, 400, {"error": {"message": "Unsupported value", "param": "temperature"}}, has_system_message),
        (has_temperature, 422, {"detail": [{"loc": ["temperature"], "msg": "must be > 0"}]}, has_system_message),
        (has_system_message, 400, {"object": "error", "message": "System role not supported"}, has_temperature),
        (has_system_message, 400, [{"error": {"message": "Developer instruction is not enabled"}}], has_temperature),
        (has_system_message, 500, {"error": {"message": "Conversation roles must alternate"}}, has_temperature),
        (has_system_message, 400, {"error": "Bad request"}, bool),
        (has_system_message, 500, b"", bool),
        (lambda body: has_temperature(body) or has_system_message(body), 400, {"error": "No temperature"}, bool),
    ],
)
def test_a_model_that_refuses_a_feature_is_asked_without_it(server, is_refused, status, error, kept):
    server.respond = lambda request: (status, error) if is_refused(request.body) else by_number(request)
    drafts = hypotaxis.translate(NUMBERED, translator=server.url)
    assert drafts == [f"Door {number} opened." for number in range(1, 41)]
    assert len(server.requests) <= 40 + 4 * 4  # only the first request of each thread is repeated
    last = request_for(server, NUMBERED[-1])
    assert kept(last.body)
    assert "into English" in last.prompt
    assert NUMBERED[-2] in last.prompt


@pytest.mark.parametrize("reason", ["stop", "STOP", "eos", "eos_token", "end_turn", None])
def test_normal_stops(server, reason):
    server.respond = lambda _: completion("The door opened.", reason)
    assert hypotaxis.translate(DOOR, translator=server.url) == ["The door opened."]


@pytest.mark.parametrize(
    ("response", "shown"),
    [
        *[
            (completion("The door", reason), f"finish reason {reason}")
            for reason in ("length", "content_filter", "tool_calls", "insufficient_system_resource", "abort", "new")
        ],
        (completion(None, refusal="Not allowed."), "Not allowed."),
        (completion([{"type": "refusal", "refusal": "Not allowed."}]), "Not allowed."),
        (completion("I'm sorry, but I can't assist with that."), "can't assist"),
        (completion("Sorry.\nI cannot translate this."), "cannot translate"),
        (completion("Here is the translation:"), "nothing usable"),
        ((200, {"choices": []}), "no choices"),
    ],
)
def test_what_is_cut_off_or_refused_is_no_draft(server, run, response, shown):
    server.respond = lambda _: response
    done = run("translate", "-", "--translator", server.url, stdin=DOOR)
    assert done.out.strip() == DOOR
    assert shown in done.err


def test_content_in_parts_loses_its_reasoning(server):
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Translation: The door opened."}]
    server.respond = lambda _: completion(parts)
    assert hypotaxis.translate(DOOR, translator=server.url) == ["The door opened."]


@pytest.mark.parametrize(
    ("response", "shown", "tries"),
    [
        ((503, {"error": {"message": "模型正在加载"}}), "says: 模型正在加载, after 5 tries", 5),
        ((429, {"error": {"message": "Over quota.", "code": "insufficient_quota"}}), "Over quota. Add credit", 1),
        ((400, {"error": {"message": "Your credit balance is too low"}}), "too low. Add credit", 1),
        ((404, {"detail": "No such model"}), "No such model", 1),
        ((502, b"<h1>Bad gateway</h1>"), "Bad gateway", 5),
        ((200, {"error": {"code": 402, "message": "Pay first"}}), "status 402. The server says: Pay first", 1),
        ((200, {"base_resp": {"status_msg": "login fail"}}), "login fail", 1),
        ((200, b"<html>"), "not JSON", 1),
    ],
)
def test_the_servers_error_is_shown(server, response, shown, tries):
    server.respond = lambda _: response
    with pytest.raises(hypotaxis.InputError, match=shown):
        hypotaxis.translate(DOOR, translator=server.url)
    assert len(server.requests) == tries


def test_the_wait_that_a_server_names_is_kept_within_a_limit(server):
    waits = ["0.5", "3600", "Wed, 21 Oct 2015 07:28:00 GMT"]
    server.respond = lambda request: (429, {}, {"Retry-After": waits.pop(0)}) if waits else usual_response(request)
    hypotaxis.translate(DOOR, translator=server.url)
    assert server.waits == [0.5, 60, 0]


def test_after_a_failure_at_sentence_900_the_same_command_asks_only_for_the_rest(server, run, write, cache):
    lines = [f"第{number}号门开了。" for number in range(1, 1001)]
    write("in.txt", "\n".join(lines))
    paid = []

    def respond(request):
        if request.text == lines[899] and not server.ended.is_set():
            return 402, {"error": {"message": "No credit left."}}
        paid.append(request.text)
        return by_number(request)

    server.respond = respond
    command = "translate", "in.txt", "--translator", server.url, "-o", "out.txt"
    failed = run(*command)
    assert failed.code == 2
    assert "No credit left." in failed.err
    assert "The same command asks only for the rest" in failed.err
    assert not Path("out.txt").exists()
    saved = list(cache.iterdir())
    assert len(saved) == len(paid) >= 896
    assert not any(path.stat().st_mode & 0o077 for path in (cache, *saved))
    assert all(path.read_text().startswith("Door") for path in saved)

    server.ended.set()
    assert run(*command).code == 0
    assert Path("out.txt").read_text().splitlines() == [f"Door {number} opened." for number in range(1, 1001)]
    assert sorted(paid) == sorted(lines)
    assert not list(cache.iterdir())


def test_saved_answers_serve_only_the_same_request_and_expire(server, cache):
    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        hypotaxis.translate(DOOR, translator=server.url, progress=interrupt)
    (saved,) = cache.iterdir()
    hypotaxis.translate(DOOR, translator=server.url, served_model="large")
    hypotaxis.translate([DOOR, "压板很重。"], translator=server.url)
    assert len(server.requests) == 4
    assert list(cache.iterdir()) == [saved]
    os.utime(saved, (0, 0))
    hypotaxis.translate("压板很重。", translator=server.url)
    assert not saved.exists()


def test_a_cache_that_cannot_be_written_stops_nothing(server, run, cache):
    cache.touch()
    done = run("translate", "-", "--translator", server.url, stdin=DOOR)
    assert done.out.strip() == "The door opened."
    assert "Cannot save answers" in done.err


def test_a_filtered_sentence_costs_neither_its_neighbours_nor_their_answers(server, run):
    for _ in range(2):
        server.requests.clear()
        done = run("translate", "-", "--translator", server.url, stdin=f"{DOOR}\n拒绝。\n压板很重。")
        assert done.out.splitlines() == ["The door opened.", "拒绝。", "The platen is heavy."]
        assert "The prompt was filtered." in done.err
    assert {request.text for request in server.requests} == {"拒绝。"}


def test_neighbours_reach_across_lines_and_chunks(server, monkeypatch):
    monkeypatch.setattr("hypotaxis.tasks.translation.text_drafting.CHUNK_CHARACTERS", 30)
    server.respond = by_number
    first, second, third, fourth, fifth = NUMBERED[:5]
    hypotaxis.translate([first, second + third, "", fourth, fifth], translator=server.url)
    prompt = request_for(server, third).prompt
    assert f'Before it in the document: "{first}" "{second}"\nAfter it in the document: "{fourth}"' in prompt
    assert fifth not in prompt


def test_a_part_has_the_rest_as_neighbours_and_a_repeated_sentence_has_none():
    contexts = Contexts([["他来了。", "走了。"], ["她来了，又笑了。", "走了。"]], lambda _: ())
    assert not any(contexts.of("走了。"))
    assert contexts.of("又笑了。") == (("他来了。", "走了。", "她来了，"), ("走了。",), ())


def test_an_answer_that_takes_in_a_neighbour_is_asked_for_again(server):
    def respond(request):
        if "in the document" in request.prompt:
            return completion("The door opened. The platen is heavy.")
        return usual_response(request)

    server.respond = respond
    drafts = hypotaxis.translate([DOOR, "压板很重。"], translator=server.url)
    assert drafts == ["The door opened.", "The platen is heavy."]


def test_near_matches_are_examples_but_are_not_to_be_copied(server, write):
    hypotaxis.analyze(["压板很轻。"], ["The platen is light."], output="memory.tmx")
    example = '"压板很轻。" = "The platen is light."'
    server.respond = lambda request: (
        completion("The platen is light.") if example in request.prompt else usual_response(request)
    )
    assert hypotaxis.translate("压板很重。", translator=server.url, memory="memory.tmx") == ["The platen is heavy."]
    assert [example in request.prompt for request in server.requests] == [True, False]


def test_the_outline_of_a_given_tree():
    split = given_split("If the lid is opened while the motor is running, |the fan stops at once and for good.")
    assert prompts.outline(split) == [
        '1. "If the lid is opened while the motor is running,": condition, attached to 2',
        '2. "the fan stops at once and for good.": main',
    ]


def test_only_a_hard_sentence_is_outlined(server):
    hard = (
        "Although the river had flooded twice that year, the farmers planted rice in the lower fields, and they "
        "built a new wall along the bank because the old wall had fallen down in the spring."
    )
    server.respond = lambda _: completion("农民种了稻子。")
    hypotaxis.translate([hard, "It rained."], translator=server.url)
    assert '\n1. "Although the river' in request_for(server, hard).prompt
    assert "clause structure" not in request_for(server, "It rained.").prompt


@pytest.fixture
def as_if_remote(server, monkeypatch):
    monkeypatch.setattr(connection, "_is_local", lambda host: False)
    monkeypatch.delenv("HYPOTAXIS_API_KEY")


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_a_socks_proxy_carries_the_requests(server, proxy, as_if_remote, monkeypatch, scheme):
    set_only_proxy(monkeypatch, f"{scheme}://{proxy.address}")
    assert hypotaxis.translate(DOOR, translator=server.url) == ["The door opened."]
    assert proxy.asked_ports == [server.server_port] * 2
    assert os.environ["ALL_PROXY"].startswith(f"{scheme}://")


def test_a_local_server_is_reached_without_the_proxy(server, proxy, monkeypatch):
    set_only_proxy(monkeypatch, f"socks5://{proxy.address}")
    assert hypotaxis.translate(DOOR, translator=server.url) == ["The door opened."]
    assert not proxy.asked_ports


@pytest.mark.parametrize(("scheme", "shown"), [("socks5", "does not answer in SOCKS5"), ("socks4", "socks5://HOST")])
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(
    server, proxy, as_if_remote, monkeypatch, scheme, shown
):
    monkeypatch.setattr(connection, "SOCKS_TIMEOUT_SECONDS", 0.02)
    proxy.is_silent = True
    set_only_proxy(monkeypatch, f"{scheme}://me:hunter2@{proxy.address}")
    with pytest.raises(hypotaxis.InputError, match=shown) as raised:
        hypotaxis.translate(DOOR, translator=server.url)
    assert "hunter2" not in str(raised.value)


def test_the_hub_is_asked_through_the_proxy_and_its_failure_names_the_mirror(server, proxy, monkeypatch, tmp_path):
    """The hub's library reads its variables once, so this takes a process of its own."""
    set_only_proxy(monkeypatch, f"socks://{proxy.address}")
    monkeypatch.setenv("HF_ENDPOINT", server.url.removesuffix("/v1"))
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    program = "from hypotaxis.tasks.translation.model_folder import find_folder; find_folder('a/b@v2', 'en')"
    error = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60).stderr
    assert "set HF_ENDPOINT to a mirror" in error
    assert "hf download a/b --revision v2 --local-dir DIR" in error
    assert server.server_port in proxy.asked_ports
