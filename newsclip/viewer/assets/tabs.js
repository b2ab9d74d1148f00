// One panel at a time, chosen by the address's fragment, so that Back works. Each fragment keeps its place.
const [readTab, explainTab] = all(".bar nav a");
const isReading = () => !one("#read").hidden;
const openPanel = () => one(".panel:not([hidden])");
const tops = remembered("tops", () => ({ ...tops, [shownHash]: scrollY })) ?? {};
const focuses = {};
let shownHash = null;
let lastFocused = null; // a press on a tab takes the focus away

function showPanel() {
  const target = document.getElementById(location.hash.slice(1))?.closest("section") ?? one("#read");
  const [isFirst, shown] = [shownHash === null, target.closest(".panel")];
  if (!isFirst) [tops[shownHash], focuses[shownHash]] = [scrollY, lastFocused];
  shownHash = `#${target.id}`;
  for (const panel of all(".panel")) panel.hidden = panel !== shown;
  readTab.ariaCurrent = isReading() ? "page" : null;
  explainTab.ariaCurrent = isReading() ? null : "page";
  if (!isReading()) explainTab.hash = shownHash;
  if (shownHash in tops || target === shown) scrollTo(0, tops[shownHash] ?? 0);
  else target.scrollIntoView();
  target.tabIndex = -1;
  if (!isFirst) (shown.contains(focuses[shownHash]) ? focuses[shownHash] : target).focus({ preventScroll: true });
  dispatchEvent(new Event("panelchange"));
}

// Not by setting the fragment, since the browser would scroll to it.
function goTo(hash) {
  if (hash !== location.hash) history.pushState(null, "", hash);
  showPanel();
}

history.scrollRestoration = "manual";
addEventListener("hashchange", showPanel);
one("main").addEventListener("focusin", ({ target }) => target.closest(".panel") && (lastFocused = target));
for (const link of all("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    goTo(link.hash);
    if (!link.matches(".jumps nav:not(.switch) a")) return;
    one(link.hash).scrollIntoView(); // a link to a card leads to its top, wherever it was left
    one(link.hash).focus({ preventScroll: true });
  });
}
onKeys({ r: () => goTo(readTab.hash) });
setDirections(one(".reader"));
showPanel();
