// The report's stories are gzipped JSON in base64, so that the page opens without reading their bodies.
const packs = all("script.pack");
const PACK_SIZE = Number(one("#index").dataset.packSize);
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&nbsp;": " " };

function bytesOf(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

function unpack(script) {
  const packed = new Response(bytesOf(script.textContent)).body;
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).json();
}

const storedStory = async (number) => (await unpack(packs[Math.floor(number / PACK_SIZE)]))[number % PACK_SIZE];

// A search heeds neither case nor accents.
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

const textIn = (html) =>
  html.replace(/<\/?(?:a|em|strong|code|s|su[bp])\b[^>]*>/g, "").replace(/<[^>]*>/g, " ").replace(/&\w+;/g, (name) => ENTITIES[name] ?? name);

// Gives the searchable text of each story's body, a pack at a time.
async function* bodyTexts() {
  for (const pack of packs) yield (await unpack(pack)).map((story) => folded(textIn(story.body)));
}
