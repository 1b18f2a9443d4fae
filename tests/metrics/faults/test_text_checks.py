from hypotaxis.metrics.faults.text_checks import is_looping, is_untranslated


def test_a_loop_is_one_that_the_source_lacks():
    assert is_looping("门开了。", "The door the door the door the door opened.")
    assert is_looping("It opened.", "开开开开开开")
    assert is_looping("门开了。", "The door was opened. " * 3)
    assert not is_looping("不，不，不，不！", "No, no, no, no!")
    assert not is_looping("很好", "very very very good")


def test_a_copied_code_is_not_untranslated():
    assert is_untranslated("Open the door", "Open the door")
    assert not is_untranslated("www.example.org", "www.example.org")
    assert not is_untranslated("Open Photoshop", "打开Photoshop")
