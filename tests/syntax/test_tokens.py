import pytest
from hypothesis import given
from hypothesis import strategies as st

from soundkb_spark.models.spelling import spell
from soundkb_spark.syntax.tokens import tokenise


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I don't hear the dog's bark.", "I do n't hear the dog 's bark ."),
        ("“We can’t,” she said—twice.", "“ We ca n’t , ” she said — twice ."),
        ("Mr. Lee heard horses' hoofs at 5.30 o'clock", "Mr. Lee heard horses ' hoofs at 5.30 o'clock"),
        ("a door-bell, e-mail", "a door - bell , e-mail"),
    ],
)
def test_tokens_follow_the_treebank(text, tokens):
    assert tokenise(text)[0] == tokens.split()


@given(st.text())
def test_tokens_are_the_text_at_their_offsets(text):
    tokens, offsets = tokenise(text)
    assert [text[start : start + len(token)] for token, start in zip(tokens, offsets, strict=True)] == tokens
    assert "".join(tokens) == "".join(text.split())


@given(st.text(min_size=1))
def test_a_spelling_survives_spark_nlp(token):
    spelling = spell(token)
    assert spelling.isascii() and (spelling.isalnum() or len(spelling) == 1)
