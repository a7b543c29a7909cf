// Reads back what packing.py wrote.

const dataOf = (name) => document.getElementById(`${name}-data`).textContent;
const facts = JSON.parse(dataOf("facts"));

function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

async function inflate(bytes) {
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

// Joins the seven-bit planes, from the last and shortest to the first.
function joinPlanes(planes) {
  return planes.reduceRight((higher, plane) => {
    const numbers = new Int32Array(plane.length);
    for (let i = 0, next = 0; i < plane.length; i++) {
      numbers[i] = plane[i] < 128 ? plane[i] : (plane[i] & 127) | (higher[next++] << 7);
    }
    return numbers;
  });
}

function fromContexts(grouped, lastToken, contexts) {
  const counts = new Int32Array(contexts + 1);
  for (let i = 0; i < grouped.length; i++) counts[Math.min(grouped[i], contexts)]++;
  const cursors = offsetsOf(counts);
  const tokens = new Int32Array(grouped.length);
  for (let i = 0, token = lastToken; i < tokens.length; i++) {
    tokens[i] = token = grouped[cursors[Math.min(token, contexts)]++];
  }
  return tokens;
}

async function readColumns(name, layout) {
  const bytes = fromBase64(dataOf(name));
  const size = layout.flatMap(([, , sizes]) => sizes).reduce((total, one) => total + one);
  if (bytes.length !== size) throw new Error("The file was cut short.");
  let end = 0;
  const columns = layout.map(async ([column, kind, sizes]) => {
    const parts = await Promise.all(sizes.map((size) => inflate(bytes.subarray(end, (end += size)))));
    if (kind === "numbers") return [column, joinPlanes(parts)];
    return [column, new TextDecoder("utf-8", { ignoreBOM: true }).decode(parts[0]).split("\0").slice(0, -1)];
  });
  return Object.fromEntries(await Promise.all(columns));
}
