"""Whatever a newsroom does, in whatever order, the five guarantees hold."""

from dataclasses import dataclass, field

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule
from model import HOST, Article, Harvester
from newsroom import paragraphs

from newsclip.storage.values import DAY, HOUR

WALL = Article("Cyn i chi barhau", tuple(paragraphs("wall", 6)))
PICK = st.integers(0, 99)


@dataclass
class Truth:
    """What has really happened to one story."""

    name: int
    url: str
    born: float
    versions: list = field(default_factory=list)
    id: str | None = None
    edits: int = 0  # since its last record
    is_gone: bool = False


class NewsroomMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.harvester = Harvester()
        self.site, self.stories, self.succeeded = self.harvester.site, [], []
        self.footer, self.seen = (), 0

    @initialize()
    def open_with_stories_that_stay(self):
        for name in "xyz":
            self.site.publish(name)
        self.publish()
        self.harvest(1)

    def pick(self, number):
        live = self.live()
        return live[number % len(live)]

    def live(self):
        young = self.site.now - 5 * DAY
        return [one for one in self.stories if not one.is_gone and one.born > young]

    def show(self, story, dated=False, **fields):
        self.site.now += 60
        self.site.edit(story.url, dated, **fields)
        story.versions.append(self.site.pages[story.url])

    @rule()
    def publish(self, url=None):
        name = len(self.stories) + len(self.succeeded)
        self.site.now += 60
        url = self.site.publish(name, *self.footer, url=url)
        self.stories.append(Truth(name, url, self.site.now, [self.site.pages[url]]))

    @precondition(live)
    @rule(number=PICK, dated=st.booleans(), what=st.sampled_from(["title", "lines"]))
    def edit(self, number, dated, what):
        story = self.pick(number)
        page, take = self.site.pages[story.url], len(story.versions)
        first = f"{paragraphs(story.name, 1)[0]} Story {story.name} now costs {take}."
        new = {
            "title": f"Report {story.name}, take {take}",
            "lines": (first, *page.lines[1:]),
        }
        self.show(story, dated, **{what: new[what]})
        story.edits += 1

    @precondition(live)
    @rule(number=PICK)
    def revert(self, number):
        story = self.pick(number)
        earlier = story.versions[max(len(story.versions) - 2, 0)]
        lines = (*earlier.lines[:4], *self.footer)
        self.show(story, title=earlier.title, lines=lines)
        story.edits += 1

    @precondition(lambda self: not self.footer)
    @rule()
    def give_the_template_a_closing_line(self):
        self.footer = ("Follow The Tide for more news from the harbour.",)
        for url, page in self.site.pages.items():
            if isinstance(page, Article) and page.kind == "article":
                self.site.edit(url, lines=(*page.lines, *self.footer))

    @precondition(live)
    @rule(number=PICK, host=st.sampled_from([HOST, "https://new.example"]))
    def move(self, number, host):
        story = self.pick(number)
        slug = f"harbour-report-{story.name}"
        to = f"{host}/section-{len(self.site.pages)}/{slug}"
        story.url = self.site.move(story.url, to)

    @precondition(live)
    @rule(number=PICK)
    def reuse_an_address(self, number):
        story = self.pick(number)
        self.harvest(1)  # or nobody could have seen it
        self.stories.remove(story)
        self.succeeded.append(story)
        self.site.now += DAY
        self.publish(story.url)
        self.harvest(1)

    @precondition(live)
    @rule(number=PICK, sign=st.sampled_from([404, 410, 451, f"{HOST}/"]))
    def remove(self, number, sign):
        story = self.pick(number)
        self.site.pages[story.url], story.is_gone = sign, True

    @rule(page=st.sampled_from([WALL, 404, 410, 503]), polls=st.integers(1, 3))
    def break_down(self, page, polls):
        """Nothing is withdrawn or overwritten meanwhile."""
        real, before = dict(self.site.pages), self.harvester.latest
        self.site.pages |= {url: page for url in real if url != f"{HOST}/"}
        for _ in range(polls):
            self.harvester.poll(1, recheck_after=0)
        self.site.pages = real
        assert {name: self.harvester.latest[name] for name in before} == before
        self.seen = len(self.harvester.records)

    @rule(hours=st.sampled_from([1, 3, 20]))
    def harvest(self, hours):
        """Poll until each retry has come, and two fetches an hour apart agree."""
        for wait in (hours, 1, 1):
            self.harvester.poll(wait, recheck_after=0)
        self.check_identity()
        self.check_labels()
        for story in self.stories:
            self.check_record(story)

    def check_identity(self):
        exported = self.harvester.exported
        for story in self.stories + self.succeeded:
            own = [r for r in exported if paragraphs(story.name, 2)[1] in r["text"]]
            if story.is_gone and not story.id and not own:
                assert self.harvester.fates[story.url][0] == "failed"
                continue
            [record] = own
            assert record["id"] == (story.id or record["id"])
            story.id = record["id"]
        assert WALL.title not in [record["title"] for record in exported]
        assert len(exported) == 3 + sum(
            bool(s.id) for s in self.stories + self.succeeded
        )

    def check_labels(self):
        written, self.seen = (
            self.harvester.records[self.seen :],
            len(self.harvester.records),
        )
        edited = {story.id for story in self.stories if story.edits}
        corrected = {r["id"] for r in written if r["revision_reason"] == "corrected"}
        has_sample = len(self.live()) > 2 or self.site.now < self.stories[0].born + DAY
        assert corrected <= edited or not has_sample
        for story in self.stories:
            story.edits = 0

    def check_record(self, story):
        record = self.harvester.latest.get(story.id)
        if not record or self.site.now - story.born > 7 * DAY - 4 * HOUR:
            return
        assert bool(record["withdrawn_at"]) == story.is_gone
        if not story.is_gone:
            page = self.site.pages[story.url]
            assert (record["title"], record["text"]) == (page.title, page.text)
            assert story.url not in self.harvester.fates


TestNewsroom = NewsroomMachine.TestCase
TestNewsroom.settings = settings(
    max_examples=30,
    stateful_step_count=15,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],  # shrinking takes many minutes
)
