// What both views share. A view's scripts are joined into one module, this one first.
const one = (selector, scope = document) => scope.querySelector(selector);
const all = (selector, scope = document) => [...scope.querySelectorAll(selector)];
const counted = (count, noun, nouns = `${noun}s`) => `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;
const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

let toastTimer;
function toast(message) {
  one("#toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => one("#toast").replaceChildren(), 2500);
}

async function copy(text, html) {
  const forms = { "text/plain": text, ...(html && { "text/html": html }) };
  try {
    const blobs = Object.entries(forms).map(([type, value]) => [type, new Blob([value], { type })]);
    await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
    toast("Copied");
  } catch {
    toast("The browser does not let this page use the clipboard");
  }
}

// Single keys, which never get in the way of typing or of the browser's own shortcuts.
function onKeys(actions, isActive = () => true) {
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key?.toLowerCase()];
    const isTyping = event.isComposing || event.target.matches("input:not([type=checkbox], [type=radio]), select");
    const isShifted = event.shiftKey && !"/?".includes(event.key); // which need Shift on some keyboards
    if (!action || isTyping || isShifted || event.ctrlKey || event.metaKey || event.altKey || !isActive()) return;
    if (event.key === "Escape" && one("#keys:popover-open")) return; // it closes the keys, and clears nothing
    event.preventDefault();
    action(event);
  });
}

function isInSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  const frame = element.closest(".scroll")?.getBoundingClientRect() ?? { top: 0, bottom: innerHeight };
  return bottom > Math.max(frame.top, one(".bar").offsetHeight) && top < Math.min(frame.bottom, innerHeight);
}

// The focus moves on from where it is. If it is elsewhere or was scrolled away, it starts from what is on the screen.
function moveFocus(targets, step) {
  const current = targets.indexOf(document.activeElement);
  const next = current < 0 ? null : targets[current + step];
  (current >= 0 && isInSight(targets[current]) ? next : (targets.find(isInSight) ?? next))?.focus();
}

// Gives each paragraph its own direction. `dir=auto` goes by the first letter, which may start a name.
function setDirections(reader) {
  const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
  for (const block of all("h1, .standfirst, .body :is(p, h2, h3, h4, h5, h6, ul, ol, li, blockquote, figcaption)", reader)) {
    const letters = block.textContent.match(/\p{L}/gu);
    if (letters) block.dir = letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length > 0.4 * letters.length ? "rtl" : "ltr";
  }
}

// Stores what `current` gives when the page is left. After a reload or Back, returns what was stored.
function remembered(name, current) {
  const key = `${location.pathname} ${name}`;
  try {
    const storage = sessionStorage;
    addEventListener("pagehide", () => storage.setItem(key, JSON.stringify(current())));
    return performance.getEntriesByType("navigation")[0]?.type === "navigate" ? null : JSON.parse(storage.getItem(key));
  } catch {
    return null; // the user has turned storage off
  }
}

onKeys({ "?": () => one("#keys").togglePopover() });
one("#theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});
