// From the blocks and links that the user calls wrong to overrides that are ready to paste.
const dock = one("#fixes");
const fixes = JSON.parse(one("script", dock).textContent);
const rows = all(".blocks tbody tr"); // of every page, as `selector.rows` numbers them
const menus = new Map(); // for each pressed button, the menu of its selectors
const CAUTIONS = {
  position: "A selector goes by position, so in other stories it may match other text.",
  wording: "A selector goes by wording, so it fits only stories with the same words.",
  generated: "A selector has a name that a program seems to have made, so it may stop matching when the site is next updated.",
};

const isKept = (row) => row.classList.contains("kept");
const rowsOf = (selectors, key) => selectors.filter((one) => one.key === key).flatMap((one) => one.rows.map((number) => rows[number]));

function describeRows(changed) {
  const pages = new Set(changed.map((row) => row.closest(".panel"))).size;
  return counted(changed.length, "block") + (pages > 1 ? ` on ${pages} pages` : "");
}

function labelOf(selector) {
  const changed = rowsOf([selector], selector.key).filter((row) => isKept(row) === (selector.key === "drop"));
  const effect = { drop: `Drop ${describeRows(changed)}`, keep: `Add ${describeRows(changed)}`, next_link: "Follow" };
  return `${effect[selector.key]}: ${selector.text}`;
}

function overridesOf(picked) {
  const overrides = { ...fixes.own };
  for (const key of new Set(picked.map((selector) => selector.key))) {
    const texts = picked.filter((selector) => selector.key === key).map((selector) => selector.text);
    overrides[key] = [...new Set([key !== "next_link" && fixes.own[key], ...texts])].filter(Boolean).join(fixes.joins[key]);
  }
  return overrides;
}

function rowsChangedBy(picked) {
  const [dropped, added] = ["drop", "keep"].map((key) => new Set(rowsOf(picked, key)));
  const willBeKept = (row) => !dropped.has(row) && (added.has(row) || isKept(row));
  return rows.filter((row) => willBeKept(row) !== isKept(row));
}

function showFixes() {
  const picked = [...menus.values()].map((menu) => fixes.selectors[menu.value]);
  const [overrides, changed] = [overridesOf(picked), rowsChangedBy(picked)];
  for (const row of all("tr.changed")) row.classList.remove("changed");
  for (const row of changed) row.classList.add("changed");

  dock.hidden = !menus.size || isReading();
  const effects = [[changed.filter(isKept), "leave"], [changed.filter((row) => !isKept(row)), "join"]];
  one("#effect").textContent = [
    ...effects.filter(([some]) => some.length).map(([some, verb]) => `${describeRows(some)} would ${verb} the body, as tinted.`),
    changed.some(isKept) ? "Without them the extractor may judge other blocks differently, so view the story again to check." : "",
    ...new Set(picked.map((selector) => CAUTIONS[selector.kind] ?? "")),
    picked.some((selector) => selector.isGenerated) ? CAUTIONS.generated : "",
  ].join(" ");
  one(".toml", dock).textContent = Object.entries(overrides).map(([key, text]) => `${key} = ${JSON.stringify(text)}`).join("\n");
  const setting = `NEWSCLIP_OVERRIDES=${JSON.stringify({ [fixes.domain]: overrides })}`;
  one(".flag", dock).textContent = `-s '${setting.replaceAll("'", "'\\''")}'`;
}

function release(button) {
  menus.get(button).parentElement.remove();
  menus.delete(button);
  button.ariaPressed = "false";
}

function press(button) {
  const menu = Object.assign(document.createElement("select"), { ariaLabel: "Selector" });
  menu.append(...button.dataset.choices.split(" ").map((index) => new Option(labelOf(fixes.selectors[index]), index)));
  if (button.closest(".links")) all(".links [aria-pressed=true]").forEach(release); // a site has one `next_link`
  one("#picked").appendChild(document.createElement("li")).append(menu);
  menus.set(button, menu);
  button.ariaPressed = "true";
}

function toggleFix(button) {
  (menus.has(button) ? release : press)(button);
  showFixes();
  button.scrollIntoView({ block: "nearest" }); // clear of the overrides
  if (menus.has(button)) dock.focus(); // so that Tab leads to the selector next
}

function clearFixes() {
  const hadFocus = dock.contains(document.activeElement);
  [...menus.keys()].forEach(release);
  showFixes();
  if (hadFocus) lastFocused?.focus();
}

for (const panel of all(".explanation")) {
  panel.addEventListener("click", ({ target }) => {
    if (target.matches(".fix")) toggleFix(target);
    else if (getSelection().isCollapsed) target.closest(".blocks tbody tr")?.classList.toggle("whole");
  });
}
dock.addEventListener("click", ({ target }) => {
  if (target.matches(".copy")) copy(target.previousElementSibling.textContent);
  else if (target.matches(".clear")) clearFixes();
});
dock.addEventListener("change", showFixes);
addEventListener("panelchange", showFixes);
onKeys({ c: () => copy(one(".toml", dock).textContent), escape: clearFixes }, () => !dock.hidden);
