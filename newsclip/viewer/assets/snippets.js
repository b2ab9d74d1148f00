// Showing where a search matched, in the list and in the open story.
const SNIPPET = { before: 70, after: 160 }; // characters around the first match
const foldings = new Map();

function foldedCharacter(character) {
  if (!foldings.has(character)) foldings.set(character, foldCharacter(character));
  return foldings.get(character);
}

// Gives a line as a query sees it, and where each of its folded characters came from.
function foldLine(line) {
  let [folded, place] = ["", 0];
  const origins = [];
  for (const character of line) {
    folded += foldedCharacter(character);
    while (origins.length < folded.length) origins.push(place);
    place += character.length;
  }
  return { folded, origins: [...origins, place] };
}

// Gives the start and end of each match in a line, in order.
function spansIn(line, query, isTitle = false) {
  const { folded, origins } = foldLine(line);
  const [story, shift] = isTitle ? [`${folded}\n`, 0] : [`\n${folded}`, 1];
  const spans = query.wanted.flatMap((term) => term(story));
  return spans.map((span) => span.map((place) => origins[place - shift])).sort(([a], [b]) => a - b);
}

// Gives the text as strings and <mark> elements.
function withMarks(text, spans) {
  let done = 0;
  const pieces = spans.flatMap(([start, end]) => {
    if (end <= done || start >= text.length) return [];
    const [before, marked] = [text.slice(done, start), text.slice(Math.max(start, done), end)];
    done = end;
    return [before, element("mark", "", marked)];
  });
  return [...pieces, text.slice(done)];
}

function markMatches(scope, query, isTitle = false) {
  const [walker, nodes] = [document.createTreeWalker(scope, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) node.replaceWith(...withMarks(node.data, spansIn(node.data, query, isTitle)));
}

// From the first paragraph that satisfies the query, or else the first with one of its words, or else the first.
function snippetOf(text, query) {
  const [title, ...lines] = text.split("\n");
  const hasMatch = (line) => spansIn(line, query).length;
  const satisfies = (line) => query(`${foldLine(title).folded}\n${foldLine(line).folded}`) && hasMatch(line);
  const line = lines.find(satisfies) ?? lines.find(hasMatch) ?? lines.find(Boolean) ?? "";
  const spans = spansIn(line, query);
  const [first, last] = spans[0] ?? [0, 0];
  let [start, end] = [Math.max(0, first - SNIPPET.before), last + SNIPPET.after];
  if (start) start += line.slice(start, first).indexOf(" ") + 1;
  if (end < line.length && line.lastIndexOf(" ", end) > last) end = line.lastIndexOf(" ", end);
  const pieces = withMarks(line.slice(start, end), spans.map((span) => span.map((place) => place - start)));
  return [start ? "…" : "", ...pieces, end < line.length ? "…" : ""];
}
