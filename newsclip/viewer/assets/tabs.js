// One panel at a time, chosen by the address's fragment, so that Back and reloading work.
function showPanel() {
  const target = document.getElementById(location.hash.slice(1));
  const shown = target?.closest(".panel") ?? one("#read");
  for (const panel of all(".panel")) panel.hidden = panel !== shown;
  all(".bar nav a").forEach((tab, position) => {
    tab.ariaCurrent = (position === 0) === (shown.id === "read") ? "page" : null;
  });
  if (target === shown) scrollTo(0, 0);
  else target?.scrollIntoView();
}

addEventListener("hashchange", showPanel);
onKeys({ r: () => (location.hash = "read"), e: () => (location.hash = "explain-1") });
showPanel();
