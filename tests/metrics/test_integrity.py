import pytest
from building import side

from hypotaxis.core.words import Words
from hypotaxis.metrics.quality.integrity import broken_rules, find_violations


@pytest.mark.parametrize(
    ("spec", "rules"),
    [
        ("He/2/nsubj/PRON opened/0/root/VERB the/4/det/DET door/2/obj", []),
        ("He/2/nsubj/PRON opened/0/root/VERB the/2/obj/DET", ["dangling"]),
        ("the/3/det/DET of/3/case/ADP door/0/root", ["clash"]),
        ("的/2/case/PART 门/3/nsubj 开/0/root/VERB", ["stray"]),
        ("阀门/2/compound 阀门/3/nsubj 开/0/root/VERB", ["doubled"]),
        ("He/3/nsubj/PRON she/3/nsubj/PRON left/0/root/VERB", ["subject"]),
        (" ".join(f"w{number}/10/compound" for number in range(9)) + " end/0/root", ["verbless"]),
        ("He/2/nsubj/PRON saw/0/root/VERB and/2/obj/CCONJ it/2/obj/PRON", ["unattached"]),
        ("门/3/nsubj （/3/punct 开/0/root/VERB", ["unclosed"]),
        ("1/4/dep/NUM )/4/punct 门/4/nsubj 开/0/root/VERB", []),
    ],
)
def test_each_rule_of_grammar(spec, rules):
    words = Words.of([side("It/2/nsubj/PRON works/0/root/VERB", spec)])
    assert broken_rules(find_violations(words)) == [[], rules]
