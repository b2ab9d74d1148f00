// The list of stories, of which only a screenful is ever in the document, and the story that is open.
const BATCH = 50;
const REFRESH_EVERY = 20; // packs read between two updates of a search's results
const ORDERS = {
  confidence: (a, b) => a.number - b.number,
  published: (a, b) => (Date.parse(b.published) || 0) - (Date.parse(a.published) || 0),
  length: (a, b) => a.length - b.length,
};

const entries = await unpack(one("#index"));
entries.forEach((entry, number) => Object.assign(entry, { number, head: folded(`${entry.title} ${entry.keywords}`), body: "" }));
const [list, dialog] = [one("#list"), one("#story")];
let found = [];
let opened = -1; // a position in `found`
let bodies = "unread";

function rowOf(entry, position) {
  const row = one("#entry").content.cloneNode(true);
  one("button", row).value = position;
  one("meter", row).value = entry.confidence ?? 0;
  one(".gauge span", row).textContent = entry.confidence?.toFixed(2) ?? "?";
  one(".gauge", row).classList.toggle("low", entry.marks.includes("low confidence"));
  Object.assign(one(".title", row), { textContent: entry.title, lang: entry.language });
  one("small", row).textContent = [entry.site, entry.published.slice(0, 10), counted(entry.length, "character")].filter(Boolean).join(" · ");
  for (const mark of entry.marks.filter((mark) => mark !== "low confidence")) {
    const className = mark === "revised" ? "chip" : "chip warning";
    one(".marks", row).append(Object.assign(document.createElement("span"), { className, textContent: mark }));
  }
  return row;
}

function showMore() {
  const start = list.children.length;
  list.append(...found.slice(start, start + BATCH).map((entry, step) => rowOf(entry, start + step)));
  one("#more").hidden = list.children.length >= found.length;
}

function search() {
  const typed = folded(one("#query").value).match(/"[^"]+"|[^\s"]+/g) ?? [];
  const terms = typed.map((term) => term.replaceAll('"', ""));
  const [site, mark] = [one("#site"), one("#mark").value];
  if (terms.length && bodies === "unread") readBodies();
  found = entries
    .filter((entry) => (!site.selectedIndex || entry.site === site.value) && (!mark || entry.marks.includes(mark)))
    .filter((entry) => terms.every((term) => entry.head.includes(term) || entry.body.includes(term)))
    .sort(ORDERS[one("#order").value]);
  const total = counted(entries.length, "story", "stories");
  const count = found.length === entries.length ? total : `${found.length.toLocaleString("en")} of ${total}`;
  one("#count").textContent = terms.length && bodies === "reading" ? `${count} so far…` : count;
  list.replaceChildren();
  showMore();
}

async function readBodies() {
  bodies = "reading";
  let number = 0;
  for await (const texts of bodyTexts()) {
    for (const text of texts) entries[number++].body = text;
    if (number % (REFRESH_EVERY * PACK_SIZE) === 0 && !dialog.open) search();
  }
  bodies = "read";
  if (dialog.open) dialog.addEventListener("close", search, { once: true });
  else search();
}

async function openStory(position) {
  if (!found[position]) return;
  opened = position;
  const story = await storedStory(found[position].number);
  if (opened !== position) return;
  // The frame came from an escaping template and the body from the sanitiser.
  one("#opened").innerHTML = story.frame;
  one("#opened .body").innerHTML = story.body;
  one("#position").textContent = `${(position + 1).toLocaleString("en")} of ${found.length.toLocaleString("en")}`;
  one("#previous").disabled = position === 0;
  one("#next").disabled = position === found.length - 1;
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

for (const mark of [...new Set(entries.flatMap((entry) => entry.marks))].sort()) {
  one("#mark").append(new Option(mark[0].toUpperCase() + mark.slice(1), mark));
}
one("#filters").addEventListener("input", search);
one("#query").addEventListener("keydown", (event) => {
  if (["Enter", "ArrowDown"].includes(event.key) && !event.isComposing) {
    event.preventDefault();
    one("button", list)?.focus();
  }
});
one("#outlets").addEventListener("click", ({ target }) => {
  if (!("site" in target.dataset)) return;
  one("#site").value = target.dataset.site;
  search();
  one("#stories").scrollIntoView();
  one("#site").focus();
});
one("#more").addEventListener("click", () => {
  const start = list.children.length;
  showMore();
  one("button", list.children[start]).focus();
});
list.addEventListener("click", ({ target }) => openStory(Number(target.closest("button")?.value)));
one("#previous").addEventListener("click", () => openStory(opened - 1));
one("#next").addEventListener("click", () => openStory(opened + 1));
one("#close").addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => {
  one("#opened").replaceChildren(); // or a video would play on
  list.children[opened]?.firstElementChild.focus();
});

const step = (by) => () => (dialog.open ? openStory(opened + by) : moveFocus(all("#list button, #more:not([hidden])"), by));
onKeys({ j: step(1), k: step(-1), "/": () => one("#query").focus() });
search();
