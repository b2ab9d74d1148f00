// The list of stories: filtered, sorted, and with reprints folded. Only a screenful is in the document.
const BATCH = 50;
const by = (key) => (a, b) => (key(a) > key(b)) - (key(a) < key(b));
const ORDERS = {
  oldest: by((entry) => entry.instant || Infinity),
  fetched: by((entry) => -Date.parse(entry.written) || 0),
  outlet: (a, b) => a.outlet.localeCompare(b.outlet),
  language: by((entry) => entry.language),
  lowest: by((entry) => entry.confidence ?? Infinity),
  highest: by((entry) => -(entry.confidence ?? 0)),
  shortest: by((entry) => entry.length),
};
const newestFirst = (a, b) => by((entry) => -entry.instant || Infinity)(a, b) || by((entry) => entry.time)(b, a);
const sourceFirst = by((entry) => entry.id !== entry.source);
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
entries.forEach((entry, number) => Object.assign(entry, { number, instant: Date.parse(entry.published) || 0 }));
const [list, filters] = [one("#list"), one("#filters")];
let groups = []; // each is a story and its reprints, as far as they pass the filters
let search = null; // the query that they passed
let words = null; // a promise, once a search has asked for them

const linkTo = (entry) => `#${new URLSearchParams({ story: entry.id })}`;

async function rowOf(entry) {
  const row = one("#entry").content.firstElementChild.cloneNode(true);
  one("a", row).href = linkTo(entry);
  one("meter", row).value = entry.confidence ?? 0;
  one(".gauge span", row).textContent = entry.confidence?.toFixed(2) ?? "?";
  one(".gauge", row).classList.toggle("low", entry.kinds.includes("low confidence"));
  Object.assign(one(".title", row), { textContent: entry.title, lang: entry.language, dir: entry.direction });
  const facts = [entry.outlet, dayOf(entry), entry.language, counted(entry.length, "character")];
  one("small", row).append(...facts.filter(Boolean).map((fact) => element("bdi", "", fact)));
  for (const [query, snippet] of Object.entries(entry.matches)) {
    const lost = entry.lost_matches.includes(query) ? [element("span", "chip warning", "since removed"), " "] : [];
    one("small", row).parentElement.appendChild(element("span", "match")).append(element("span", "chip kept", query), " ", ...lost, element("bdi", "", snippet));
  }
  if (search) {
    const [query, snippet] = [search, Object.assign(element("span", "snippet", ""), { dir: entry.direction, lang: entry.language })];
    markMatches(one(".title", row), query, true);
    snippet.append(...snippetOf((await storedStory(entry.number)).text, query));
    one("small", row).after(snippet);
  }
  const marks = entry.kinds.filter((kind) => !["low confidence", "watchlist match"].includes(kind));
  one(".marks", row).append(...marks.map((kind) => element("span", kind === "reprint" ? "chip" : "chip warning", kind)));
  return row;
}

async function groupRowOf(group) {
  const [[row, ...folded], reprints] = [await Promise.all(group.map(rowOf)), group.slice(1)];
  if (reprints.length) {
    row.append(one("#reprints").content.cloneNode(true));
    const count = reprints.filter((entry) => entry.id !== entry.source).length;
    one("summary", row).textContent = [count < reprints.length && "Its source", count && counted(count, "reprint")].filter(Boolean).join(" and ");
    const [newest] = group.toSorted(newestFirst);
    if (newest.instant && dayOf(newest) > dayOf(group[0])) one("summary", row).append(`, up to ${dayOf(newest)}`);
    for (const kind of ["watchlist match", "corrected", "withdrawn"]) {
      const count = reprints.filter((entry) => entry.kinds.includes(kind)).length;
      if (count) one("summary", row).append(" ", element("span", "chip warning", kind === "watchlist match" ? `${count} on the watchlist` : `${count} ${kind}`));
    }
    one("ol", row).append(...folded);
  }
  return row;
}

async function showRows(count, start = list.children.length) {
  const shown = groups;
  const rows = await Promise.all(shown.slice(start, count).map(groupRowOf));
  if (shown !== groups) return; // the user has typed on
  while (list.children.length > start) list.lastChild.remove();
  list.append(...rows);
  one("#more").hidden = list.children.length >= groups.length;
}

async function searched(found, query) {
  words ??= storedWords((share) => (one("#count").textContent = `Searching… ${Math.round(100 * share)}%`));
  const texts = await words;
  return found.filter((entry) => query(texts[entry.number]));
}

const chosenFilters = () => new URLSearchParams([...new FormData(filters)].filter(([, value]) => value));

async function showList() {
  const chosen = chosenFilters();
  const tests = [...chosen].filter(([name]) => name in FILTERS);
  let found = entries.filter((entry) => tests.every(([name, value]) => FILTERS[name](entry, value)));
  let [query, message] = [null, null];
  try {
    if (chosen.get("query")?.trim()) found = await searched(found, (query = parseQuery(chosen.get("query"))));
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    [found, message] = [[], `That is not a query: ${error.message}.`];
  }
  if (`${chosen}` !== `${chosenFilters()}`) return; // the user has typed on

  // A fold stands where its first story would. In the usual order the source leads it, and else that story.
  const order = ORDERS[chosen.get("order")];
  const folds = Map.groupBy(found.sort((a, b) => order?.(a, b) || newestFirst(a, b)), (entry) => entry.source);
  const shown = [...folds.values()].map((group) => group.sort((a, b) => order?.(a, b) || sourceFirst(a, b)));
  [groups, search] = [shown, query];
  await showRows(BATCH, 0);
  if (shown !== groups) return;
  const total = counted(entries.length, "story", "stories");
  one("#count").textContent = message ?? (found.length === entries.length ? total : `${found.length.toLocaleString("en")} of ${total}`);
}

one("#more").addEventListener("click", async () => {
  const start = list.children.length;
  await showRows(start + BATCH);
  one("a", list.children[start]).focus();
});
