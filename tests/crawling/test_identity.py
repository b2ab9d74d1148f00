import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsclip.urls import without_trackers
from newsclip.urls.identity import address_key, is_amp, story_id

STORY = "https://tide.example/news/sea-wall-vote"


@pytest.mark.parametrize(
    ("url", "canonical"),
    [
        ("http://www.tide.example:80/news/sea-wall-vote/#top", None),
        (f"{STORY}?utm_source=x&fbclid=y&ref=front", None),
        (f"{STORY};jsessionid=1F", None),
        (f"{STORY}/amp/", None),
        (f"{STORY}?outputType=amp", None),
        ("https://amp.tide.example/amp/news/sea-wall-vote", None),
        ("https://m.tide.example/p/1234", STORY),
        (f"{STORY}/print", STORY),
        (f"{STORY}?sid=77", STORY),
        (STORY, "https://tide.example/"),
        (STORY, "https://tide.example/news/"),
        (STORY, "https://rival.example/news/sea-wall-vote"),
        (None, STORY),
    ],
)
def test_spellings_of_one_story_share_its_id(url, canonical):
    assert story_id(url, canonical, "text") == story_id(STORY, None, "other text")


@pytest.mark.parametrize(
    ("url", "canonical"),
    [
        ("https://rival.example/copy", STORY),
        ("https://blog.tide.example/copy", STORY),
        ("https://tide.example:8080/news/sea-wall-vote", STORY),
        (f"{STORY}-2", None),
    ],
)
def test_no_other_page_gets_it(url, canonical):
    assert story_id(url, canonical, "") != story_id(STORY, None, "")


@pytest.mark.parametrize("canonical", ["/read.php", "/read.php?id=1", "/index.html"])
@pytest.mark.parametrize("parameter", ["id", "ref"])
def test_a_number_in_the_query_names_the_story(canonical, parameter):
    site = "https://tide.example"
    assert (
        len(
            {
                story_id(f"{site}/read.php?{parameter}={n}", site + canonical, "")
                for n in (2, 3)
            }
        )
        == 2
    )


def test_queries_in_a_legacy_encoding_stay_apart():
    assert address_key("http://a.example/?q=%D6%D0") != address_key(
        "http://a.example/?q=%CE%C4"
    )


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("ab/?&=%#.;:[]@é2", max_size=20), st.text(max_size=20))
def test_any_address_has_an_id_that_trackers_do_not_change(rest, canonical):
    url = f"https://tide.example/{rest}"
    tracked = (
        without_trackers(url)
        + ("&" if "?" in without_trackers(url) else "?")
        + "utm_medium=feed"
    )
    assert story_id(tracked, canonical, "") == story_id(url, canonical, "")
    assert not is_amp(url)
