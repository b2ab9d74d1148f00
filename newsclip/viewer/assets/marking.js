// Marking blocks or selecting a passage, and the bar that copies or downloads the clip.
const FILES = { markdown: ["md", "text/markdown"], html: ["html", "text/html"], json: ["json", "application/json"] };
const marks = all(".mark input");
let passage = []; // the parts of the selected passage; while there are any, they are the clip
let lastMarked = null;

const markedNumbers = () => new Set(marks.filter((mark) => mark.checked).map((mark) => Number(mark.value)));
const chosenParts = () => (passage.length ? passage : partsOfBlocks(markedNumbers()));
const chosenFormat = () => one("[name=format]:checked").value;
const chosenClip = () => writeClip(chosenParts(), chosenFormat(), one("#with-source").checked);

function showClip() {
  const numbers = markedNumbers();
  const marked = new Set(passage.length ? [] : partsOfBlocks(numbers));
  all(".part").forEach((part, position) => part.classList.toggle("marked", marked.has(clipping.parts[position])));
  const length = passage.reduce((sum, part) => sum + [...part.text].length, 0);
  one("#clip").hidden = !passage.length && !numbers.size;
  one("#clip-size").textContent = passage.length ? `A passage of ${counted(length, "character")}` : counted(numbers.size, "block");
  one("#clip-flag").textContent = passage.length ? "" : `--blocks ${spellBlocks(numbers)}`;
  one("#with-source").disabled = chosenFormat() === "json"; // a record always names its source
}

// The highlight outlasts the selection, which a press on the bar may clear.
function setPassage(range) {
  passage = range ? partsOfPassage(range) : [];
  CSS.highlights?.set("passage", new Highlight(...(passage.length ? [range.cloneRange()] : [])));
  showClip();
}

function setMarks(targets, checked) {
  for (const mark of targets) mark.checked = checked;
  getSelection().removeAllRanges();
  setPassage(null);
}

function copyClip() {
  const text = chosenClip();
  copy(text, chosenFormat() === "html" && text);
}

function downloadClip() {
  const [suffix, type] = FILES[chosenFormat()];
  const words = (clipping.record.title ?? "").toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["clip"];
  const href = URL.createObjectURL(new Blob([chosenClip()], { type: `${type};charset=utf-8` }));
  Object.assign(document.createElement("a"), { href, download: `${words.join("-").slice(0, 60)}.${suffix}` }).click();
  URL.revokeObjectURL(href);
}

function nextFormat() {
  const formats = all("[name=format]");
  formats[(formats.findIndex((format) => format.checked) + 1) % formats.length].click();
}

marks.forEach((mark, position) => {
  mark.addEventListener("click", (event) => {
    const from = event.shiftKey ? (lastMarked ?? position) : position;
    setMarks(marks.slice(Math.min(from, position), Math.max(from, position) + 1), mark.checked);
    lastMarked = position;
  });
});

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  if (!selection.rangeCount || one("#read").hidden || one("#clip").contains(selection.anchorNode)) return;
  setPassage(selection.isCollapsed ? null : selection.getRangeAt(0));
});
document.addEventListener("copy", (event) => {
  const isOtherText = !passage.length && !getSelection().isCollapsed;
  if (!isReading() || one("#clip").hidden || isOtherText || one("#clip").contains(getSelection().anchorNode)) return;
  event.preventDefault();
  event.clipboardData.setData("text/plain", chosenClip());
  if (chosenFormat() !== "json") event.clipboardData.setData("text/html", writeClip(chosenParts(), "html", one("#with-source").checked));
  toast("Copied");
});
one("#clip").addEventListener("change", showClip);
one("#copy").addEventListener("click", copyClip);
one("#download").addEventListener("click", downloadClip);
one("#clear").addEventListener("click", () => setMarks(marks, false));

const inputs = all("#read input");
remembered(`marks ${clipping.record.content_hash}`, () => inputs.map((input) => input.checked))?.forEach((checked, at) => (inputs[at].checked = checked));
showClip();

onKeys({ j: () => moveFocus(marks, 1), k: () => moveFocus(marks, -1), a: () => setMarks(marks, true) }, isReading);
onKeys(
  { c: copyClip, d: downloadClip, f: nextFormat, escape: () => setMarks(marks, false) },
  () => isReading() && !one("#clip").hidden,
);
