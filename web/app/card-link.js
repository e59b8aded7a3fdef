// A login card's link has its key after the "#", which a browser never sends. It is taken out of the
// address before anything else happens, so that the history does not keep it either.

/** The login that the page was opened with, until it has been used. */
export const scanned = { login: "" };

/** Returns the link on the card of `name`. @type {(name: string, key: string) => string} */
export function cardLink(name, key) {
  return `${location.origin}/card#${new URLSearchParams({ name, key })}`;
}

/** @type {() => void} */
function takeLogin() {
  if (location.pathname !== "/card" || !location.hash) return;
  const parts = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", "/card");
  scanned.login = `${parts.get("name") ?? ""} ${parts.get("key") ?? ""}`.trim();
}

takeLogin();
// A second card that is scanned into the same tab changes only the end of the address.
addEventListener("popstate", takeLogin);
