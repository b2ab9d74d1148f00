// The address's fragment holds either the filters or the open story, so that links and Back work.
const dialog = one("#story");
const fragment = () => new URLSearchParams(location.hash.slice(1));
const positionOf = (entry) => groups.findIndex((group) => group.includes(entry));
let opened = null;
let listed = null; // the filters that the list shows
let listing = null; // settles when it shows them
const currentPlace = () => ({ rows: list.children.length, top: scrollY });

function reprintLinks(entry) {
  const line = (tag, words, other) => {
    const [holder, link] = [element(tag, "", words), Object.assign(element("a", "", ""), { href: linkTo(other) })];
    holder.appendChild(link).append(element("bdi", "", other.outlet), ": ", element("bdi", "", other.title));
    return holder;
  };
  const [lines, source] = [[], entries.find(({ id }) => id === entry.source)];
  if (entry.id !== entry.source) lines.push(source ? line("p", "A reprint of ", source) : element("p", "", "A reprint of a story that is not in this report"));
  const reprints = entries.filter((other) => other.source === entry.id && other !== entry);
  if (!reprints.length) return lines;
  const fold = one("#reprints").content.cloneNode(true);
  one("summary", fold).textContent = counted(reprints.length, "reprint");
  one("ol", fold).append(...reprints.map((other) => line("li", "", other)));
  return [...lines, fold];
}

async function openStory(entry) {
  opened = entry;
  const { frame, body } = await storedStory(entry.number);
  if (opened !== entry) return;
  // The frame came from an escaping template and the body from the sanitiser.
  one("#opened").innerHTML = frame;
  one("#opened .body").innerHTML = body;
  one("#opened .history").append(...reprintLinks(entry));
  setDirections(one("#opened .reader"));
  if (search) for (const text of all("#opened :is(h1, .standfirst, .body)")) markMatches(text, search, text.matches("h1"));
  const position = positionOf(entry);
  one("#position").textContent = position < 0 ? "" : `${(position + 1).toLocaleString("en")} of ${groups.length.toLocaleString("en")}`;
  if (!dialog.open) dialog.showModal();
  one("#opened").focus(); // the button that had it may be about to be disabled
  one("#previous").disabled = position < 1;
  one("#next").disabled = position < 0 || position === groups.length - 1;
  dialog.scrollTop = 0;
}

// Going from story to story adds nothing to the history, so that Back always leads to the list.
function replaceStory(hash) {
  history.replaceState(history.state, "", hash);
  followAddress();
}

function stepStory(step) {
  const position = positionOf(opened);
  if (position >= 0 && groups[position + step]) replaceStory(linkTo(groups[position + step][0]));
}

function closeStory() {
  if (history.state?.isOverList) history.back();
  else replaceStory(`#${chosenFilters()}`);
}

async function applyFilters(chosen) {
  for (const control of filters.elements) control.value = chosen.get(control.name) ?? "";
  for (const menu of all("select", filters)) menu.selectedIndex = Math.max(menu.selectedIndex, 0);
  if ([...chosenFilters().keys()].some((name) => name !== "query")) one("#choices").open = true;
  if (listed === `${chosenFilters()}`) return;
  listed = `${chosenFilters()}`;
  await (listing = showList());
}

async function followAddress(place = history.state?.place) {
  const chosen = fragment();
  if (chosen.has("story")) {
    const entry = entries.find(({ id }) => id === chosen.get("story"));
    if (listed === null) await applyFilters(new URLSearchParams(history.state?.filters));
    return entry ? openStory(entry) : toast("That story is not in this report");
  }
  const closed = opened;
  opened = null;
  dialog.close();
  one("#opened").replaceChildren(); // or a video would play on
  await applyFilters(chosen);
  if (place) {
    await showRows(place.rows);
    scrollTo(0, place.top);
  } else if (chosen.size) {
    one("#stories").scrollIntoView();
    (one("a", list) ?? one("#stories")).focus({ preventScroll: true });
  }
  if (closed) {
    await showRows(positionOf(closed) + 1);
    const link = all("a", list).find(({ hash }) => hash === linkTo(closed));
    link?.focus({ preventScroll: isInSight(link) });
  }
}

function followLink(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const section = document.getElementById(link.hash.slice(1));
  if (section) {
    section.focus({ preventScroll: true });
    return section.scrollIntoView();
  }
  if (dialog.open) return replaceStory(link.hash);
  const [isStory, chosen] = [list.contains(link), new URLSearchParams(link.hash.slice(1))];
  if (!isStory && filters.elements.query.value) chosen.set("query", filters.elements.query.value);
  history.replaceState({ place: currentPlace() }, "");
  history.pushState(isStory ? { isOverList: true, filters: listed } : null, "", `#${chosen}`);
  followAddress();
}

async function focusFirstStory(event) {
  if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  await listing;
  one("a", list)?.focus();
}

one("#choices").open = !matchMedia("(max-width: 40rem)").matches; // on a phone they would fill the screen
history.scrollRestoration = "manual";
addEventListener("popstate", () => followAddress());
document.addEventListener("click", followLink);
filters.addEventListener("input", () => {
  listed = `${chosenFilters()}`;
  history.replaceState(null, "", `#${listed}`);
  listing = showList();
});
filters.addEventListener("submit", (event) => event.preventDefault());
filters.elements.query.addEventListener("keydown", focusFirstStory);
one("#previous").addEventListener("click", () => stepStory(-1));
one("#next").addEventListener("click", () => stepStory(1));
one("#close").addEventListener("click", closeStory);
dialog.addEventListener("close", () => opened && !dialog.open && closeStory()); // by Esc

const stepList = (step) => moveFocus(all("#list > li > a, #more:not([hidden])"), step);
onKeys({ j: () => stepStory(1), k: () => stepStory(-1) }, () => dialog.open);
onKeys({ j: () => stepList(1), k: () => stepList(-1), "/": () => filters.elements.query.focus() }, () => !dialog.open);
followAddress(remembered("place", currentPlace) ?? undefined);
