from datetime import date, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsclip.config import SettingError, read_config
from newsclip.records.filters import Filters, read_filters


def filters(**options):
    named = {f"NEWSCLIP_{name.upper()}": value for name, value in options.items()}
    return read_filters(read_config(named))


@pytest.mark.parametrize(
    "bounds",
    [("2025-03", "2025-03"), ("2025-03-01", "2025-03-31"), ("1.3.2025", "31 Mar 2025")],
)
@pytest.mark.parametrize(
    ("published", "reason"),
    [
        ("2025-02-28", "too_old"),
        ("2025-02-28T23:59", "too_old"),
        ("2025-03-01T00:30:00+01:00", "too_old"),
        ("2025-02", "too_old"),
        ("2025-03-01T00:00:00+00:00", None),
        ("2025-03-31", None),
        ("2025-03-31T23:59:59+00:00", None),
        ("2025", None),
        (None, None),
        ("last spring", None),
        ("2025-03-31T21:00:00-05:00", "too_new"),
        ("2025-04-01", "too_new"),
    ],
)
def test_one_month(bounds, published, reason):
    month = filters(since=bounds[0], until=bounds[1])
    assert month.check({"published": published}) == reason


@settings(derandomize=True)
@given(st.dates(date(1990, 1, 1), date(2090, 1, 1)), st.integers(-3, 3))
def test_a_day_holds_just_its_own_stories(day, shift):
    one_day = filters(since=str(day), until=str(day))
    assert (one_day.check_date(str(day + timedelta(shift))) is None) == (shift == 0)


def test_a_local_time_may_be_recent_in_some_zone():
    now = datetime.now(timezone.utc).replace(tzinfo=None)
    recent = filters(since="1h")
    assert recent.check_date((now - timedelta(hours=9)).isoformat()) is None
    assert recent.check_date((now - timedelta(hours=20)).isoformat()) == "too_old"


@pytest.mark.parametrize(
    ("site", "url", "is_kept"),
    [
        ("Tide.example", "https://www.tide.example/a", True),
        ("https://www.tide.example/news", "http://sport.tide.example:81/a", True),
        ("a.example,tide.example", "https://tide.example/a", True),
        ("münchen.example", "https://xn--mnchen-3ya.example/a", True),
        ("127.0.0.1:81", "http://127.0.0.1:81/a", True),
        ("127.0.0.1:81", "http://127.0.0.1:82/a", False),
        ("tide.example", "https://riptide.example/a", False),
        ("tide.example", "https://tide.example.org/a", False),
        ("tide.example", None, False),
    ],
)
def test_sites(site, url, is_kept):
    assert filters(site=site).check({"url": url}) == (None if is_kept else "other_site")


def test_a_language_covers_its_regions():
    wanted = filters(language="DE, pt_br")
    tags = ["de", "de-AT", "pt-BR", "pt", "den", None]
    assert [tag for tag in tags if not wanted.check({"language": tag})] == tags[:3]


def test_only_opt_outs_of_mining_count():
    record = {"opt_outs": ["noarchive", "tdm-reservation"]}
    assert filters().check(record) is None
    assert filters(obey_opt_outs=True).check(record) == "opted_out"
    assert filters(obey_opt_outs=True).check({"opt_outs": ["noarchive"]}) is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"until": "01/02/2026"}, "--until .*ambiguous"),
        ({"since": "soon"}, "NEWSCLIP_SINCE"),
        ({"language": "German"}, "not a language tag"),
        ({"site": "Gazette"}, "host name"),
        ({"since": "2025-04", "until": "2025-03"}, "is after"),
    ],
)
def test_a_mistake_is_named(options, cause):
    with pytest.raises(SettingError, match=cause):
        filters(**options)


@pytest.mark.parametrize(
    ("wanted", "kept"),
    [
        ("no", "no nb nn-NO"),
        ("nb", "no nb"),
        ("tl", "fil"),
        ("he", "iw"),
        ("zh", "zh-TW zh-CN yue"),
        ("zh-Hant", "zh-TW yue"),
        ("ms", "ms"),
    ],
)
def test_a_language_covers_its_members_and_other_names(wanted, kept):
    tags = "no nb nn-NO da fil iw zh-TW zh-CN yue ms id x_".split()
    check = filters(language=wanted).check
    assert [tag for tag in tags if not check({"language": tag})] == kept.split()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"outlets": ("Post", "the  TIDE, daily")}, None),
        ({"outlets": ("tide.example",)}, None),
        ({"outlets": ("Tide",)}, "other_outlet"),
        ({"labels": (("Country", "ie"), ("country", "nz"))}, None),
        ({"labels": (("client", "Bolt"),)}, None),
        ({"labels": (("client", "Bol"),)}, "other_label"),
        ({"labels": (("country", "NZ"), ("owner", "Ann"))}, "other_label"),
        ({"seen_since": datetime(2025, 3, 2, tzinfo=timezone.utc)}, None),
        ({"seen_since": datetime(2025, 3, 4, tzinfo=timezone.utc)}, "seen_earlier"),
    ],
)
def test_filters_of_stored_stories(options, reason):
    record = {
        "outlet": "The Tide, Daily",
        "site": "tide.example",
        "labels": {"country": "NZ", "client": "Acme; Bolt"},
        "published": "2025-03-09",
        "fetched_at": "2025-03-01T00:00:00+00:00",
        "withdrawn_at": "2025-03-03T00:00:00+00:00",
    }
    assert Filters(**options).check(record) == reason
