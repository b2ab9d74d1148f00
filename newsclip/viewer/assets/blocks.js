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
  const { number } = clipping.parts[focused] ?? chosenParts()[0] ?? {};
  const text = squeezed(clipping.parts.find((part) => part.number === number)?.text ?? "");
  const sharedLength = (row) => {
    const opening = squeezed(one("bdi", row).textContent);
    return text.startsWith(opening) ? opening.length : 0;
  };
  const [row] = rows.filter((row) => isKept(row) && sharedLength(row)).sort((a, b) => sharedLength(b) - sharedLength(a));
  goTo(row ? `#${row.closest(".panel").id}` : explainTab.hash);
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
