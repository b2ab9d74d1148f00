"""What one story teaches about its site, and what outlasts damage to the state."""

from datetime import datetime, timezone

import pytest
from loopback import Reply
from newsroom import paragraphs, rss, stories, story, urls_of

from newsclip.harvest.revisions import remember_story, story_of
from newsclip.storage import State, UrlState
from newsclip.storage.sqlite import SqliteBackend
from newsclip.storage.values import Recent

ALWAYS_DUE = "-s", "NEWSCLIP_RECHECK_AFTER=0"


def publish(site, lines):
    """One story for each name, with its line amid the text."""
    for name, line in lines.items():
        text = paragraphs(name)
        site.pages[f"/news/{name}"] = story(name, text=[*text[:2], line, *text[2:]])
    site.pages["/rss"] = rss({f"/news/{name}": None for name in lines})


def test_an_age_that_changes_its_unit_costs_no_revision_if_all_stories_have_it(
    serve, harvest
):
    site, counts = serve(), []
    for age in "9 hours", "1 day", "1 day", "2 days":
        line = f"The desk last looked over this account {age} ago."
        publish(site, dict.fromkeys("abc", line))
        counts.append(len(harvest(site.url("/rss"), *ALWAYS_DUE)))
    assert counts == [3, 0, 0, 0]


def test_a_rebuilt_state_knows_a_promotion_from_other_stories(serve, harvest):
    site = serve()
    letter = "Sign up for our morning letter, and never miss a tide."
    podcast = "Our podcast returns on Friday with the harbour master as its guest."
    publish(site, {"a": letter, "b": podcast})
    harvest(site.url("/rss"))
    harvest.state.unlink()
    publish(site, {"a": podcast, "b": letter})
    assert harvest(site.url("/rss"), "--recheck") == []


def test_the_same_correction_in_several_stories_reaches_them_all(serve, harvest):
    site = serve()
    publish(site, dict.fromkeys("abc", "The repairs to the wall cost 12 million."))
    harvest(site.url("/rss"), *ALWAYS_DUE)
    publish(site, dict.fromkeys("abc", "The repairs to the wall cost 13 million."))
    assert len(harvest(site.url("/rss"), *ALWAYS_DUE)) == 3


def test_a_toll_that_rises_in_two_stories_is_written_once_it_holds_still(
    serve, harvest
):
    site = serve()
    for toll in (4, 5, 6, 7, 8, *[9] * 5):
        lines = dict.fromkeys("ab", f"The fire killed {toll} people, the police said.")
        publish(site, lines | dict.fromkeys("cde", ""))
        harvest(site.url("/rss"), "--recheck")
    assert sum("killed 9" in one["text"] for one in harvest.records) == 2


def test_a_headline_that_changes_back_casts_doubt_on_the_next(serve, harvest):
    pages = stories("ab")
    (a, b), site = pages, serve(pages | {"/rss": rss(dict.fromkeys(pages))})
    harvest(site.url("/rss"))
    site.pages[a] = story("a", title="Why the harbour vote matters")
    assert len(harvest(site.url(a))) == 1
    site.pages[a] = pages[a]
    assert harvest(site.url("/rss")) == []  # no recheck is due, but it looks again
    site.pages[b] = story("b", title="What the harbour vote means")
    assert harvest(site.url(b)) == []


def test_new_headlines_wait_until_the_first_has_proved_to_stay(serve, harvest):
    pages = stories("abc")
    site = serve(pages | {"/rss": rss(dict.fromkeys(pages))})
    harvest(site.url("/rss"), *ALWAYS_DUE)
    for name, path in zip("abc", pages, strict=True):
        site.pages[path] = story(name, title=f"Why harbour vote {name} matters")
    assert len(harvest(site.url("/rss"))) == 1
    assert sum(len(harvest(site.url("/rss"))) for _ in range(3)) == 2


def test_a_story_that_has_left_its_feed_outlasts_damage_to_the_state(serve, harvest):
    pages = stories("ab")
    (a, b), site = pages, serve(pages | {"/rss": rss(dict.fromkeys(pages))})
    site.pages[a] = Reply(status=500)
    harvest(site.url("/rss"), "-s", "RETRY_ENABLED=False")
    stored = harvest.state.read_bytes()
    harvest.state.write_bytes(stored.replace(b'"revision":', b"\0" * 11))
    site.pages |= pages | {"/rss": rss({b: None})}
    assert urls_of(harvest(site.url("/rss"))) == [site.url(a)]
    assert "set aside" in harvest.result.stderr


def test_a_last_recheck_that_is_still_owed_outlasts_the_state(serve, harvest):
    site = serve()
    publish(site, {"a": "The repairs to the wall cost 12 million."})
    harvest(site.url("/rss"))
    publish(site, {"a": "The repairs to the wall cost 13 million."})
    harvest.state.unlink()
    harvest.days_ahead = 8
    [corrected] = harvest(site.url("/rss"))
    assert corrected["revision"] == 2


def test_one_story_under_a_third_headline_is_no_wall(serve, harvest):
    site, published = serve(), datetime.now(timezone.utc).isoformat()
    for title in "Harbour vote looms", "Harbour vote begins", "Harbour vote is lost":
        path = "/story/77120/" + title.lower().replace(" ", "-")
        site.pages[path] = story("a", title=title, published=published)
        assert [one["title"] for one in harvest(site.url(path))] == [title]


@pytest.mark.parametrize("alias", ["a.example/a", "a.example/z"])
def test_an_old_story_shrinks_though_it_has_a_second_address(alias):
    state = State(SqliteBackend(None))
    record = {"id": "1", "url": "http://a.example/m", "text": "A.", "content_hash": "f"}
    known = story_of(record)
    remember_story(state, known, Recent(record, None), until=1)
    state.save_urls(
        UrlState(key, f"http://{key}", "a.example", kind, story=known.id, checked=1)
        for key, kind in ((known.home, "story"), (alias, "alias"))
    )
    state.retire(before=2)
    assert state.recent(known.id) is None
    assert state.story(known.id).is_retired
