// A clip in each format. Whole parts come ready written; tests hold the result to `newsclip.clip`.
const clipping = JSON.parse(one("#clipping").textContent);
const MEANINGFUL = "sup, sub, s";
const SMALL_DIGITS = { sup: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵏⁿˣʸ", sub: "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₖₙₓy" };
const POWER = /^[-+−]?[0-9knxy]+([-+−,–./] ?[0-9knxy]+)*$/; // as in extraction/dom/text.py

// A figure comes along when the blocks on both sides of it do.
function partsOfBlocks(numbers) {
  let previous = 0;
  return clipping.parts.filter((part) => {
    previous = part.number ?? previous;
    return numbers.has(previous) && (part.number || numbers.has(previous + 1));
  });
}

function partsOfPassage(range) {
  return all(".part .content").flatMap((content, position) => {
    if (!range.intersectsNode(content)) return [];
    const whole = new Range();
    whole.selectNodeContents(content);
    const inside = whole.cloneRange();
    if (range.compareBoundaryPoints(Range.START_TO_START, whole) > 0) inside.setStart(range.startContainer, range.startOffset);
    if (range.compareBoundaryPoints(Range.END_TO_END, whole) < 0) inside.setEnd(range.endContainer, range.endOffset);
    if (inside.toString().trim() === whole.toString().trim()) return [clipping.parts[position]];
    const part = cutPart(inside, clipping.parts[position].number ?? -1);
    return part.text ? [part] : [];
  });
}

// A block that the passage cuts becomes a paragraph, with only the markup that changes its meaning.
function cutPart(range, number) {
  const holder = document.createElement("p");
  holder.append(range.cloneContents());
  for (let node = range.commonAncestorContainer; node; node = node.parentElement) {
    if (!node.matches?.(MEANINGFUL)) continue;
    const around = node.cloneNode();
    around.append(...holder.childNodes);
    holder.append(around);
  }
  for (const link of all(".media", holder)) link.remove();
  for (const cell of all("td + *, th + *", holder)) cell.before("\t");
  for (const line of all("br, li, tr, p", holder)) line.before("\n");
  for (const tag of all(`:not(${MEANINGFUL}), :empty`, holder)) tag.replaceWith(...tag.childNodes);
  const linesOf = (text) => text.trim().split(/\n+/);
  const html = `<p>${linesOf(holder.innerHTML).join("<br>")}</p>`;
  for (const tag of all("sup, sub", holder)) tag.textContent = inSmallDigits(tag.textContent, tag.localName);
  const text = linesOf(holder.textContent).join("\n");
  const lines = linesOf(markdownOf(holder)).map((line) => line.trim().replace(/^[-+=:]/, "\\$&").replace(/^(\d+)([.)])/, "$1\\$2"));
  return { number, text, html, markdown: lines.join("\\\n"), pictures: [], links: [] };
}

function markdownOf(node) {
  if (node instanceof Text) return node.data.replace(/[\\`*_[\]<>|~#$&]/g, "\\$&");
  const inner = [...node.childNodes].map(markdownOf).join("");
  return node.localName === "s" ? inner.replace(/\S(.*\S)?/g, "~~$&~~") : inner;
}

// Plain text has no <sup>, and 10⁶ must not become 106.
function inSmallDigits(text, tag) {
  const isPower = POWER.test(text.trim());
  if (isPower && tag === "sup" && /[./]/.test(text)) return text.replace(text.trim(), text.includes("/") ? "^($&)" : "^$&");
  return text.replace(isPower ? /[0-9+\-−knxy]/g : /[0-9+\-−=()]/g, (sign) => SMALL_DIGITS[tag]["0123456789+-−=()knxy".indexOf(sign)]);
}

function writeClip(parts, format, withSource) {
  const { record, opening, source, wrapper } = clipping;
  const html = parts.map((part) => part.html).join("\n");
  const markdown = [opening, ...parts.map((part) => part.markdown)].filter(Boolean).join("\n\n");
  if (format === "html") return `${withSource ? source.html : ""}${wrapper[0]}${html}\n${wrapper[1]}`;
  if (format === "markdown") return `${markdown}${withSource && source.markdown ? `\n\n${source.markdown}` : ""}\n`;
  const pictures = new Set(parts.flatMap((part) => part.pictures));
  const clip = {
    ...record,
    text: parts.filter((part) => part.number).map((part) => part.text).join("\n\n"),
    html,
    links: parts.flatMap((part) => part.links),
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
