from benchmarks.extraction.losses import losses


def test_pages_that_lose_a_tenth_are_listed_with_the_worst_first():
    before = {"edge": 1.0, "slight": 0.9, "ruined": 0.9, "better": 0.2}
    after = {"edge": 0.9, "slight": 0.81, "ruined": 0.3, "better": 0.9, "new": 0.1}
    assert losses(before, after) == ["ruined", "edge"]
