// One panel at a time, chosen by the address's fragment, so that Back works. Each panel keeps its place.
const [readTab, explainTab] = all(".bar nav a");
const places = new Map();
const isReading = () => !one("#read").hidden;
const openPanel = () => one(".panel:not([hidden])");
let lastFocused = null; // a press on a tab takes the focus away

function showPanel() {
  const target = document.getElementById(location.hash.slice(1));
  const [left, shown] = [openPanel(), target?.closest(".panel") ?? one("#read")];
  if (shown !== left) places.set(left, { top: scrollY, focused: left.contains(lastFocused) ? lastFocused : null });
  for (const panel of all(".panel")) panel.hidden = panel !== shown;
  readTab.ariaCurrent = isReading() ? "page" : null;
  explainTab.ariaCurrent = isReading() ? null : "page";
  if (!isReading()) explainTab.hash = shown.id;
  if (target && target !== shown) target.scrollIntoView();
  else if (shown !== left) {
    places.get(shown)?.focused?.focus({ preventScroll: true });
    scrollTo(0, places.get(shown)?.top ?? 0);
  }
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
for (const link of all(".bar nav a, .jumps .switch a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    goTo(link.hash);
  });
}
onKeys({ r: () => goTo(readTab.hash) });
showPanel();
