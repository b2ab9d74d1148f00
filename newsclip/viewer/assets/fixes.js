// From the blocks and links that the user calls wrong to overrides that are ready to paste.
function overridesOf(data, picked, keepsPresentBody) {
  const overrides = { ...data.own };
  for (const key of new Set(picked.map((selector) => selector.key))) {
    const isAdded = key === "drop" || (key === "body" && keepsPresentBody);
    const texts = picked.filter((selector) => selector.key === key).map((selector) => selector.text);
    overrides[key] = [...new Set([isAdded && data.own[key], ...texts])].filter(Boolean).join(data.joins[key]);
  }
  return overrides;
}

function labelOf(selector) {
  const size = counted(selector.changes.length, "block");
  const effect = { drop: `Drop ${size}`, body: `Add ${size}`, next_link: "Follow" }[selector.key];
  return `${effect}: ${selector.text}`;
}

function setUpFixes(panel) {
  const dock = one(".fixes", panel);
  const data = JSON.parse(one("script", dock).textContent);
  const keepPresent = one(".keep-present input", dock);
  const menus = new Map(); // for each pressed button, the menu of its selectors

  function show() {
    const picked = [...menus.values()].map((menu) => data.selectors[menu.value]);
    const setsBody = picked.some((selector) => selector.key === "body");
    if (setsBody && keepPresent.checked) picked.unshift(...data.presentBody.map((index) => data.selectors[index]));
    const overrides = overridesOf(data, picked, keepPresent.checked);
    const changed = new Set(picked.flatMap((selector) => selector.changes));
    for (const row of all("[data-block]", panel)) row.classList.toggle("changed", changed.has(Number(row.dataset.block)));

    dock.hidden = !menus.size;
    keepPresent.parentElement.hidden = !setsBody;
    one(".effect", dock).textContent = [
      changed.size && `${counted(changed.size, "block")} would change, as tinted above.`,
      picked.some((selector) => selector.isPositional) && "A selector goes by position, so check it on other stories.",
    ].filter(Boolean).join(" ");
    one(".toml", dock).textContent = Object.entries(overrides).map(([key, text]) => `${key} = ${JSON.stringify(text)}`).join("\n");
    const setting = `NEWSCLIP_OVERRIDES=${JSON.stringify({ [data.domain]: overrides })}`;
    one(".flag", dock).textContent = `-s '${setting.replaceAll("'", "'\\''")}'`;
  }

  function release(button) {
    menus.get(button).parentElement.remove();
    menus.delete(button);
    button.ariaPressed = "false";
  }

  function press(button) {
    const menu = Object.assign(document.createElement("select"), { ariaLabel: "Selector" });
    menu.append(...button.dataset.choices.split(" ").map((index) => new Option(labelOf(data.selectors[index]), index)));
    // A page has one next page.
    if (button.closest(".links")) all(".links [aria-pressed=true]", panel).forEach(release);
    one(".picked", dock).appendChild(document.createElement("li")).append(menu);
    menus.set(button, menu);
    button.ariaPressed = "true";
  }

  function clear() {
    [...menus.keys()].forEach(release);
    show();
  }

  panel.addEventListener("click", ({ target }) => {
    if (target.matches(".fix")) {
      (menus.has(target) ? release : press)(target);
      show();
      target.scrollIntoView({ block: "nearest" }); // clear of the overrides
    } else if (target.matches(".copy")) copy(target.previousElementSibling.textContent);
    else if (target.matches(".clear")) clear();
    else if (getSelection().isCollapsed) target.closest("[data-block]")?.classList.toggle("whole");
  });
  dock.addEventListener("change", show);
  one(".blocks", panel)?.addEventListener("change", (event) => (event.currentTarget.dataset.shown = event.target.value));

  const buttons = () => all(".fix", panel).filter((button) => button.offsetParent);
  onKeys({ j: () => moveFocus(buttons(), 1), k: () => moveFocus(buttons(), -1), escape: clear }, () => !panel.hidden);
  onKeys({ c: () => copy(one(".toml", dock).textContent) }, () => !panel.hidden && !dock.hidden);
}

all(".explanation").forEach(setUpFixes);
