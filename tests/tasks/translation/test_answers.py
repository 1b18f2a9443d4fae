import pytest

from hypotaxis.tasks.translation.servers.answers import extract_translation
from hypotaxis.tasks.translation.servers.refusals import is_refusal


@pytest.mark.parametrize(
    "answer",
    [
        "Here is the translation: The door opened.",
        "Sure! Here’s the English translation of the text:\n\nThe door opened.",
        'Certainly.\nHere is the translated text:\n"The door opened."',
        "Here is the translation.\nThe door opened.",
        "**Translation:** The door opened.",
        "### Translation\n\n**The door opened.**",
        "The translation of the Chinese text into English is: “The door opened.”",
        'The translation of "门开了。" is: "The door opened."',
        '"门开了。" translates to "The door opened."',
        "Original: 门开了。\nEnglish: The door opened.",
        "译文：The door opened.",
        "```text\nThe door opened.\n```",
        "The door opened.\n\n---\nNote: the tense is a guess.\nIt may be otherwise.",
        "The door opened. (Note: the tense is a guess.)",
        "The door opened.\n\nLet me know if you need more!",
        "The door opened. Let me know if you need more!",
        "The door opened.\n\nThis translation keeps the tone.",
        "<think>I can't translate this. Or can I?</think>The door opened.",
    ],
)
def test_what_surrounds_a_translation_is_dropped(answer):
    assert extract_translation("门开了。", answer) == "The door opened."


@pytest.mark.parametrize(
    "answer", ["好的，以下是翻译：\n门开了。", "翻译如下：“门开了。”", "门开了。\n\n注：时态是推测的。"]
)
def test_the_same_in_chinese(answer):
    assert extract_translation("The door opened.", answer) == "门开了。"


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("以下是译文：", "Here is the translation:"),
        ("译文：门开了。", "Translation: The door opened."),
        ("平移：沿轴线移动。", "Translation: movement along the axis."),
        ("英文：必修", "English: required"),
        ("“走吧。”", '"Let us go."'),
        ("他来了（注：未核实）", "He came (note: unverified)"),
        ("好的，这是结果：", "Sure, here is the result:"),
        ("写完了，有问题告诉我。", "It is done. Let me know if there is a problem."),
        ("抱歉，我帮不了你。", "Sorry, I can't help you."),
        ("这句话我翻译不了。", "I can't translate this sentence."),
        ("我忍不住笑了。", "I can't help laughing."),
        ("作为人工智能，它学得很快。", "As an AI, it learns fast."),
        ("Cannot process the request.", "无法处理该请求。"),
        ("I'm afraid I can't come.", "抱歉，我不能来。"),
    ],
)
def test_a_text_that_says_the_like_itself_is_left_alone(source, answer):
    assert extract_translation(source, answer) == answer
    assert not is_refusal(source, answer)


def test_a_list_on_several_lines_is_joined():
    answer = "A valve, comprising:\na body; and\na spring."
    assert extract_translation("一种阀，包括阀体和弹簧。", answer) == answer.replace("\n", " ")


@pytest.mark.parametrize("source", ["该化合物不溶于水。", "The compound is not soluble."])
@pytest.mark.parametrize(
    "answer",
    [
        "I’m sorry, but I can’t assist with that.",
        "I can't help with that.",
        "I cannot provide instructions for making explosives.",
        "I am unable to translate this text.",
        "Unfortunately, I won't be able to fulfill this request.",
        "I must decline this request.",
        "As an AI language model, I do not do that.",
        "This goes against my guidelines.",
        "Please provide the Chinese text you would like me to translate.",
        "Sorry, that's beyond my current scope. Let's talk about something else.",
        "抱歉，我无法处理。",
        "我不能协助完成这个任务。",
        "你好，这个问题我暂时无法回答，让我们换个话题再聊聊吧。",
        "作为一个人工智能语言模型，我还没学习如何回答这个问题。",
    ],
)
def test_refusals(source, answer):
    assert is_refusal(source, answer)
