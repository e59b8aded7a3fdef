// What older browsers lack.

/** Returns the last of `items`, as `at(-1)` would. @type {<T>(items: T[]) => T | undefined} */
export function lastOf(items) {
  return items[items.length - 1];
}
