"""Invented news, varied enough that no two stories resemble each other."""

from random import Random


def _choices(text: str) -> list[str]:
    return [choice.strip() for choice in text.split(",")]


_SYLLABLES = "al bar cor den el fin gar hol is jen kir lan mor nes ol pen ros tam wyn"
_ROLES = _choices("""the mayor, a surveyor, the head teacher, an auditor, a farmer,
    the harbour master, a nurse, the coroner, an engineer, the treasurer, a baker""")
_VERBS = _choices("""questioned, welcomed, postponed, defended, reviewed, rejected,
    approved, inspected, criticised, funded, reopened, surveyed, backed, halted""")
_THINGS = _choices("""ferry timetable, sea wall, bus depot, school budget, library,
    market hall, cycle lane, water main, clinic, footbridge, orchard, stadium, quarry,
    housing scheme, recycling yard, music festival, flood barrier, railway halt""")
_CLAUSES = _choices("""after a long meeting, before the vote, despite the rain,
    in a letter to residents, at a public hearing, during a visit, for a second time,
    without further debate, on the advice of lawyers, as the deadline drew near""")
_COUNTED = _choices("""households, passengers, pupils, traders, volunteers, patients,
    visitors, tenants, workers, anglers, drivers, pensioners""")
_EFFECTS = _choices("""would be affected, had signed a petition, were consulted,
    had asked for changes, stand to gain, were still waiting, had written in""")


def name(random: Random) -> str:
    return "".join(random.sample(_SYLLABLES.split(), 3)).title()


def headline(random: Random) -> str:
    verb, thing, clause = map(random.choice, (_VERBS, _THINGS, _CLAUSES))
    return f"{name(random)} {thing} {verb} {clause}"


def slug(title: str) -> str:
    return title.lower().replace(" ", "-")


def body(random: Random) -> tuple[str, ...]:
    return tuple(paragraph(random) for _ in range(random.randint(4, 7)))


def paragraph(random: Random) -> str:
    """Two sentences, of which the second holds a number."""
    pick = random.choice
    return (
        f"{name(random)} {name(random)}, {pick(_ROLES)} in {name(random)}, "
        f"{pick(_VERBS)} {name(random)}'s {pick(_THINGS)} {pick(_CLAUSES)}. "
        f"According to {pick(_ROLES)}, {random.randrange(100, 990)} {pick(_COUNTED)} "
        f"from {name(random)} {pick(_EFFECTS)}."
    )
