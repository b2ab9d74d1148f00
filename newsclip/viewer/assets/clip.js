// A clip in each format. Whole parts come ready written; tests hold the result to `newsclip.clip`.
const clipping = JSON.parse(one("#clipping").textContent);

// A figure comes along when the blocks on both sides of it do.
function partsOfBlocks(numbers) {
  let previous = 0;
  return clipping.parts.filter((part) => {
    previous = part.number ?? previous;
    return numbers.has(previous) && (part.number || numbers.has(previous + 1));
  });
}

// A block that the passage cuts becomes a plain paragraph.
function partsOfPassage(range) {
  return all(".part .content").flatMap((content, position) => {
    if (!range.intersectsNode(content)) return [];
    const whole = new Range();
    whole.selectNodeContents(content);
    const inside = whole.cloneRange();
    if (range.compareBoundaryPoints(Range.START_TO_START, whole) > 0) inside.setStart(range.startContainer, range.startOffset);
    if (range.compareBoundaryPoints(Range.END_TO_END, whole) < 0) inside.setEnd(range.endContainer, range.endOffset);
    if (inside.toString().trim() === whole.toString().trim()) return [clipping.parts[position]];
    const text = textOf(inside);
    return text ? [plainPart(text, clipping.parts[position].number ?? -1)] : [];
  });
}

function textOf(range) {
  const fragment = range.cloneContents();
  for (const link of all(".media", fragment)) link.remove();
  for (const cell of all("td + *, th + *", fragment)) cell.before("\t");
  for (const line of all("br, li, tr, p", fragment)) line.before("\n");
  return fragment.textContent.replace(/\n+/g, "\n").trim();
}

function plainPart(text, number) {
  const lines = text.split("\n");
  const asHtml = (line) => line.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const asMarkdown = (line) =>
    line.trim().replace(/[\\`*_[\]<>|~#$&]|^[-+=:]/g, "\\$&").replace(/^(\d+)([.)])/, "$1\\$2");
  const html = `<p>${lines.map(asHtml).join("<br>")}</p>`;
  return { number, text, html, markdown: lines.map(asMarkdown).join("\\\n"), pictures: [] };
}

function writeClip(parts, format, withSource) {
  const { record, opening, source } = clipping;
  const html = parts.map((part) => part.html).join("\n");
  const markdown = [opening, ...parts.map((part) => part.markdown)].filter(Boolean).join("\n\n");
  if (format === "html") return `${withSource ? source.html : ""}${html}\n`;
  if (format === "markdown") return `${markdown}${withSource && source.markdown ? `\n\n${source.markdown}` : ""}\n`;
  const pictures = new Set(parts.flatMap((part) => part.pictures));
  const clip = {
    ...record,
    text: parts.filter((part) => part.number).map((part) => part.text).join("\n\n"),
    html,
    images: record.images.filter((image) => pictures.has(image.url)),
    ...("markdown" in record && { markdown }),
  };
  return `${JSON.stringify(clip)}\n`;
}

// The numbers as `--blocks` takes them: 2-5,8.
function spellBlocks(numbers) {
  const firsts = [...numbers].filter((number) => !numbers.has(number - 1));
  const lasts = [...numbers].filter((number) => !numbers.has(number + 1));
  return firsts.map((first, at) => (first === lasts[at] ? first : `${first}-${lasts[at]}`)).join(",");
}
