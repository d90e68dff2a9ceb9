// What the viewer needs of the document. All that it shows of files and errors is set as text.

/** In milliseconds: how long a failed request is told of. It outlasts the pause before the next try. */
const TROUBLE_TIME = 9000;
/** The letters that the viewer takes together with Ctrl. */
const SHORTCUTS = ["o", "s", "y", "z"];

let hasUnsavedEdits = false;
let wasMouseReleased = false;
let troubleTimer = 0;

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
const element = (id) => document.getElementById(id);

/** Adds the listeners that the other functions rely on. */
export function attach() {
  addEventListener("beforeunload", (event) => hasUnsavedEdits && event.preventDefault());
  for (const kind of ["pointerlockchange", "pointerlockerror"]) {
    document.addEventListener(kind, () => (wasMouseReleased = !document.pointerLockElement));
  }
  // The canvas would swallow every key.
  addEventListener("keydown", (event) => isForBrowser(event) && event.stopPropagation(), { capture: true });
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
function isForBrowser({ key, code, ctrlKey, metaKey, altKey }) {
  if (["Control", "Meta", "Alt", "Shift"].includes(key)) return false;
  const isOurs = [key, code.replace("Key", "")].some((letter) => SHORTCUTS.includes(letter.toLowerCase()));
  const isShortcut = (ctrlKey || metaKey) && !altKey;
  return ["Tab", "F5", "F6", "F11", "F12"].includes(key) || (altKey && key.length > 1) || (isShortcut && !isOurs);
}

/** @param {string} line */
export function log(line) {
  console.info("%s", line);
}

/**
 * Covers the page until there is a picture.
 * @param {string} text
 * @param {boolean} isWorking
 */
export function showProgress(text, isWorking = true) {
  const status = element("status");
  status.hidden = false;
  status.querySelector("p").textContent = text;
  status.querySelector("progress").hidden = !isWorking;
}

/** @param {string} message Why the viewer cannot go on. */
export function fail(message) {
  showProgress(`${message[0].toUpperCase()}${message.slice(1)}.`, false);
}

/** @param {string} message That of a panic, in the page or in a worker. */
export function crash(message) {
  console.error("%s", message);
  if (globalThis.document) fail(`the viewer has crashed; reload the page (${message})`);
}

/** @param {string} trouble */
export function showNetworkTrouble(trouble) {
  const banner = Object.assign(element("network"), { textContent: trouble, hidden: false });
  clearTimeout(troubleTimer);
  troubleTimer = setTimeout(() => (banner.hidden = true), TROUBLE_TIME);
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function pause(milliseconds) {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}

/** @returns {boolean} Whether fingers are the main way to point. */
export function hasTouchScreen() {
  return matchMedia("(pointer: coarse)").matches;
}

/** @returns {HTMLCanvasElement} It lies over the picture, and is never drawn on. */
export function inputCanvas() {
  return element("input");
}

/** @returns {HTMLCanvasElement} */
export function newPicture() {
  return Object.assign(document.createElement("canvas"), { id: "picture" });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {"WebGPU" | "WebGL 2"} backend
 */
export function showPicture(canvas, backend) {
  canvas.dataset.backend = backend;
  element("picture").replaceWith(canvas);
  element("status").hidden = true;
}

/** @returns {boolean} */
export function hasLostContext() {
  const picture = element("picture");
  return picture.dataset.backend === "WebGL 2" && picture.getContext("webgl2").isContextLost();
}

/** @returns {boolean} Whether the browser has freed the mouse, or refused to take it, since the last call. */
export function takeMouseRelease() {
  const was = wasMouseReleased;
  wasMouseReleased = false;
  return was;
}

/** @returns {string} What follows the `#`. Programs that pass links on may have escaped its commas. */
export function address() {
  return location.hash.slice(1).replace(/%2C/gi, ",").replace(/%3A/gi, ":");
}

/** @param {string} text It adds nothing to the history. */
export function setAddress(text) {
  history.replaceState(null, "", `#${text}`);
}

/** Where the clipboard is closed to the page, it shows the link to be copied by hand. */
export async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
  } catch {
    prompt("Copy this link", location.href);
  }
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title;
}

/** @param {boolean} has Whether leaving the page would lose edits. */
export function setUnsaved(has) {
  hasUnsavedEdits = has;
}

/**
 * @param {string} name
 * @param {Uint8Array | Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} name */
export function downloadPicture(name) {
  element("picture").toBlob((blob) => download(name, blob));
}
