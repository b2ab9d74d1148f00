// The list of stories: filtered, sorted, and with reprints folded. Only a screenful is in the document.
const BATCH = 50;
const by = (key) => (a, b) => (key(a) > key(b)) - (key(a) < key(b));
const ORDERS = {
  oldest: by((entry) => entry.instant || Infinity),
  fetched: by((entry) => -Date.parse(entry.fetched) || 0),
  outlet: (a, b) => a.outlet.localeCompare(b.outlet),
  language: by((entry) => entry.language),
  lowest: by((entry) => entry.confidence ?? 0),
  highest: by((entry) => -(entry.confidence ?? 0)),
  shortest: by((entry) => entry.length),
};
const dayOf = (entry) => entry.time.slice(0, 10);
const FILTERS = {
  outlet: (entry, name) => entry.outlet === name,
  kind: (entry, kind) => entry.kinds.includes(kind),
  watchlist: (entry, query) => Object.hasOwn(entry.matches, query),
  language: (entry, tag) => entry.language === tag,
  confidence: (entry, bound) => entry.confidence !== null && entry.confidence < Number(bound.slice(1)) === bound.startsWith("<"),
  written: (entry, days) => entry.age <= Number(days),
  from: (entry, day) => dayOf(entry) >= day,
  to: (entry, day) => entry.time && dayOf(entry) <= day,
  about: (entry, text) => (entry.foldedAbout ??= fold(entry.about)).includes(fold(text)),
};

const entries = await decompress(one("#index"));
entries.forEach((entry, number) => Object.assign(entry, { number, instant: Date.parse(entry.time) || 0 }));
const [list, filters] = [one("#list"), one("#filters")];
let groups = []; // each is a story and then its reprints, as far as they pass the filters
let words = null; // a promise, once a search has asked for them

const linkTo = (entry) => `#${new URLSearchParams({ story: entry.id })}`;
const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

function rowOf(entry) {
  const row = one("#entry").content.firstElementChild.cloneNode(true);
  one("a", row).href = linkTo(entry);
  one("meter", row).value = entry.confidence ?? 0;
  one(".gauge span", row).textContent = entry.confidence?.toFixed(2) ?? "?";
  one(".gauge", row).classList.toggle("low", entry.kinds.includes("low confidence"));
  Object.assign(one(".title", row), { textContent: entry.title, lang: entry.language, dir: entry.direction });
  const facts = [entry.outlet, dayOf(entry), entry.language, counted(entry.length, "character")];
  one("small", row).append(...facts.filter(Boolean).map((fact) => element("bdi", "", fact)));
  for (const [query, snippet] of Object.entries(entry.matches)) {
    one("small", row).parentElement.appendChild(element("span", "match")).append(element("span", "chip kept", query), " ", element("bdi", "", snippet));
  }
  const marks = entry.kinds.filter((kind) => !["low confidence", "watchlist match"].includes(kind));
  one(".marks", row).append(...marks.map((kind) => element("span", kind === "reprint" ? "chip" : "chip warning", kind)));
  return row;
}

function groupRowOf([first, ...reprints]) {
  const row = rowOf(first);
  if (reprints.length) {
    row.append(one("#reprints").content.cloneNode(true));
    one("summary", row).textContent = counted(reprints.length, "reprint");
    for (const kind of ["watchlist match", "corrected", "withdrawn"]) {
      const count = reprints.filter((entry) => entry.kinds.includes(kind)).length;
      if (count) one("summary", row).append(" ", element("span", "chip warning", kind === "watchlist match" ? `${count} on the watchlist` : `${count} ${kind}`));
    }
    one("ol", row).append(...reprints.map(rowOf));
  }
  return row;
}

function showRows(count) {
  list.append(...groups.slice(list.children.length, count).map(groupRowOf));
  one("#more").hidden = list.children.length >= groups.length;
}

async function searched(found, query) {
  if (!query.trim()) return found;
  const test = parseQuery(query);
  words ??= storedWords((share) => (one("#count").textContent = `Searching… ${Math.round(100 * share)}%`));
  const texts = await words;
  return found.filter((entry) => test(texts[entry.number]));
}

const chosenFilters = () => new URLSearchParams([...new FormData(filters)].filter(([, value]) => value));

async function showList() {
  const chosen = chosenFilters();
  const tests = [...chosen].filter(([name]) => name in FILTERS);
  let found = entries.filter((entry) => tests.every(([name, value]) => FILTERS[name](entry, value)));
  let message;
  try {
    found = await searched(found, chosen.get("query") ?? "");
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    [found, message] = [[], `That is not a query: ${error.message}.`];
  }
  if (`${chosen}` !== `${chosenFilters()}`) return; // the user has typed on

  const sourceFirst = by((entry) => entry.id !== entry.source);
  groups = [...Map.groupBy(found, (entry) => entry.source).values()].map((group) => group.sort(sourceFirst));
  const order = ORDERS[chosen.get("order")] ?? (() => 0);
  groups.sort(([a], [b]) => order(a, b) || b.instant - a.instant);
  const total = counted(entries.length, "story", "stories");
  one("#count").textContent = message ?? (found.length === entries.length ? total : `${found.length.toLocaleString("en")} of ${total}`);
  list.replaceChildren();
  showRows(BATCH);
}

one("#more").addEventListener("click", () => {
  const start = list.children.length;
  showRows(start + BATCH);
  one("a", list.children[start]).focus();
});
