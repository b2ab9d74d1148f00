// Moving through the table of blocks. It is one stop for Tab, at the row that was last in focus.
const shownRows = () => all(".blocks tbody tr", openPanel()).filter((row) => row.offsetParent);
const currentRow = () => one(".blocks tr[tabindex='0']", openPanel());
const focusedRow = () => document.activeElement.closest(".blocks tbody tr");

function setCurrentRow(row) {
  for (const other of all("tr[tabindex='0']", row.parentElement)) other.tabIndex = -1;
  row.tabIndex = 0;
}

function stepRows(step) {
  const shown = shownRows();
  const isInTable = focusedRow() || dock.contains(document.activeElement);
  (isInTable ? shown[shown.indexOf(currentRow()) + step] : currentRow())?.focus();
}

// From the reader's block in focus, or else the first of the clip, to the row with its opening text.
function explainBlock() {
  const squeezed = (text) => text.replace(/\s/g, "");
  const focused = all(".part").findIndex((part) => part.contains(document.activeElement));
  const part = clipping.parts[focused] ?? clipping.parts.find(({ number }) => number === chosenParts()[0]?.number);
  const [text, panel] = [squeezed(part?.text ?? ""), one(`#explain-${part?.page}`)];
  const lineOf = (row) => squeezed(one("bdi", row).textContent);
  const fitting = all(".blocks tr.kept", panel ?? document).filter((row) => text.startsWith(lineOf(row)));
  const longest = Math.max(...fitting.map((row) => lineOf(row).length));
  const copies = fitting.filter((row) => lineOf(row).length === longest);
  const row = copies[clipping.parts.filter((other) => other.page === part?.page && other.text === part.text).indexOf(part)] ?? copies[0];
  const page = row?.closest(".panel") ?? panel;
  goTo(page ? `#${page.id}` : explainTab.hash);
  if (!row) return;
  if (!row.offsetParent) one("[value=all]", openPanel()).click();
  row.scrollIntoView({ block: "center" });
  row.focus();
}

// A table opens at the story's first block, and not in the menus above it.
function scrollToStory() {
  const [row, frame] = [currentRow(), one(".blocks .scroll:not(.opened)", openPanel())];
  if (!frame) return;
  frame.classList.add("opened");
  frame.scrollTop = row.offsetTop - frame.clientHeight / 3;
}

for (const card of all(".blocks")) {
  setCurrentRow(one("tr.kept", card) ?? one("tbody tr", card));
  card.addEventListener("focusin", () => focusedRow() && setCurrentRow(focusedRow()));
  card.addEventListener("change", ({ target }) => {
    card.dataset.shown = target.value;
    if (!currentRow().offsetParent && shownRows().length) setCurrentRow(shownRows()[0]);
  });
}
scrollToStory();
addEventListener("panelchange", scrollToStory);
one("#explain").addEventListener("click", explainBlock);
onKeys({ e: explainBlock }, isReading);
onKeys({ j: () => stepRows(1), k: () => stepRows(-1) }, () => !isReading());
const fixRow = () => (one(".fix", focusedRow()) ? one(".fix", focusedRow()).click() : toast("No selector can move this block"));
onKeys({ arrowdown: () => stepRows(1), arrowup: () => stepRows(-1), " ": fixRow, enter: fixRow }, focusedRow);
