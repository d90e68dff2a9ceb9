// Files that are dropped on the page or picked. They are read in place, as a world may be larger
// than the page's memory.

/**
 * @typedef {object} Dropped
 * @property {string} path Relative, with slashes.
 * @property {number} size
 * @property {Blob} blob
 */

/** @type {Dropped[]} */
let files = [];
/** @type {string[][]} The outermost paths of each drop that the viewer has yet to take. */
const drops = [];
let dropCount = 0;

/** @returns {Dropped[]} All so far. */
export function droppedFiles() {
  return files;
}

/** @param {Dropped[]} all */
export function setDroppedFiles(all) {
  files = all;
}

/** @returns {string[] | undefined} */
export function takeDrop() {
  return drops.shift();
}

/** Listens for drops anywhere on the page. */
export function acceptDrops() {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", async (event) => {
    event.preventDefault();
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    add((await Promise.all(items.map((item) => filesOf(item.webkitGetAsEntry() ?? item.getAsFile())))).flat());
  });
}

/** @param {boolean} isFolder Whether the browser's picker asks for a folder, or for files. */
export function pick(isFolder) {
  const input = Object.assign(document.getElementById("picker"), { value: "", webkitdirectory: isFolder });
  input.onchange = () => add([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
  input.click();
}

/**
 * @param {FileSystemEntry | File} entry
 * @returns {Promise<[string, File][]>}
 */
async function filesOf(entry) {
  if (entry instanceof File) return [[entry.name, entry]];
  if (entry.isFile) return new Promise((give) => entry.file((file) => give([[entry.fullPath.slice(1), file]]), () => give([])));
  const reader = entry.createReader();
  const next = () => new Promise((give) => reader.readEntries(give, () => give([])));
  const found = [];
  for (let batch = await next(); batch.length > 0; batch = await next()) {
    found.push(...(await Promise.all(batch.map(filesOf))));
  }
  return found.flat();
}

/**
 * Several things, or one whose name is taken, get a folder of their own, so that drops do not mix.
 * @param {[string, File][]} added
 */
function add(added) {
  const outermost = (/** @type {string} */ path) => path.split("/")[0];
  const names = [...new Set(added.map(([path]) => outermost(path)))];
  dropCount += 1;
  const isAlone = names.length === 1 && !files.some(({ path }) => outermost(path) === names[0]);
  const folder = isAlone ? "" : `drop ${dropCount}/`;
  files = files.concat(added.map(([path, blob]) => ({ path: folder + path, size: blob.size, blob })));
  drops.push(names.map((name) => folder + name));
}

/**
 * Fills `bytes`, and waits for that: readers cannot pause.
 * @param {Dropped} file
 * @param {number} start
 * @param {Uint8Array} bytes
 */
export function readDropped({ blob }, start, bytes) {
  const part = blob.slice(start, start + bytes.length);
  if (globalThis.FileReaderSync) return bytes.set(new Uint8Array(new FileReaderSync().readAsArrayBuffer(part)));
  // A page can wait only for text. The byte in front keeps the first ones from being taken for a BOM.
  const url = URL.createObjectURL(new Blob(["-", part]));
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.overrideMimeType("text/plain; charset=x-user-defined");
    request.send();
    const text = request.responseText;
    if (text.length !== bytes.length + 1) throw new Error("it has changed since it was dropped");
    for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at + 1);
  } finally {
    URL.revokeObjectURL(url);
  }
}
