// What this browser keeps between visits. A browser may refuse to, and the game then goes on without.

/** Returns the value stored under `key`, or null. @type {(key: string) => unknown} */
export function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @type {(key: string, value: unknown) => void} */
export function store(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Storage is full or turned off.
  }
}

/** @type {() => void} */
export function clearStorage() {
  try {
    localStorage.clear();
  } catch {
    // Storage is turned off, so there is nothing to clear.
  }
}
