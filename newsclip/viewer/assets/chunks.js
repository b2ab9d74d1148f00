// The report's stories are gzipped JSON in base64, so that the page opens without reading their bodies.
const CHUNK_SIZE = Number(one("#index").dataset.chunkSize);

function decompress(script) {
  const binary = atob(script.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

const opening = new Map(); // chunks by position, so that the rows of a screen share the work

// Gives the story's `frame` and `body` as HTML, and the `text` that is searched.
async function storedStory(number) {
  const position = Math.floor(number / CHUNK_SIZE);
  if (!opening.has(position)) opening.set(position, decompress(all("script.stories")[position]).finally(() => opening.delete(position)));
  return (await opening.get(position))[number % CHUNK_SIZE];
}

// Gives the folded words of every story, telling `onProgress` the share that is read.
async function storedWords(onProgress) {
  const [chunks, words] = [all("script.words"), []];
  for (const [position, chunk] of chunks.entries()) {
    onProgress(position / chunks.length);
    words.push(...(await decompress(chunk)));
  }
  return words;
}
