import pytest

from soccerlab.stored import StoredFormat

THIRD = StoredFormat("test file", (lambda old: old | {"b": old["a"] + 1}, lambda old: old | {"c": old["b"] + 1}))


def test_each_older_version_goes_through_the_later_migrations():
    assert THIRD.header == {"format": "test file", "version": 3}
    assert THIRD.opened({"format": "test file", "version": 1, "a": 1})["c"] == 3
    assert THIRD.opened({"format": "test file", "version": 2, "b": 7})["c"] == 8
    assert THIRD.opened(THIRD.header | {"c": 0})["c"] == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ([], "not a test file"),
        ({"format": "other", "version": 1}, "its format is 'other'"),
        ({"format": "test file"}, "damaged"),
        ({"format": "test file", "version": 0}, "damaged"),
        ({"format": "test file", "version": True}, "damaged"),
        ({"format": "test file", "version": 4}, "version 4.*upgrade soccerlab"),
    ],
)
def test_a_wrong_header_is_refused_with_its_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        THIRD.opened(content)
