// Where the bytes come from: the server, or the elements that an export puts after the page.

export const isPacked = document.getElementById("/run") !== null;

/** @param {string} name */
async function unpack(name) {
  const element = document.getElementById(`/${name}`);
  if (!element) throw new Error("This file is cut short. Copy it again, or export it again.");
  const text = atob(element.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const inflater = new DecompressionStream("deflate");
  const writer = inflater.writable.getWriter();
  // A fault shows on the reading side too.
  writer.write(bytes).catch(() => {});
  writer.close().catch(() => {});
  const parts = [];
  const reader = inflater.readable.getReader();
  for (let part; !(part = await reader.read()).done; ) parts.push(part.value);
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole.buffer;
}

/** @param {string} name */
async function download(name) {
  const response = await fetch(name).catch(() => {
    throw new Error("The server does not answer. Is `stiction view` still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.arrayBuffer();
}

/** @type {(name: string) => Promise<ArrayBuffer>} */
export const load = isPacked ? unpack : download;

/** @param {string} name */
export const loadJson = async (name) => JSON.parse(new TextDecoder().decode(await load(name)));
