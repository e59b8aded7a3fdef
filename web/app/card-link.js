// A login card's link has its key after the "#", which a browser never sends. It is taken out of the
// address before anything else happens, so that Back does not lead to it. The server keeps it out of Chrome's
// list of visited pages, by the status that it gives this page.

/** The login that the page was opened with, until it has been used. */
export const scanned = { login: "" };

/** The address that takes the link's place. It differs in its path, so that the next card loads the page afresh. */
const SCANNED = "/join";

/** Returns the link on the card of `name`. @type {(name: string, key: string) => string} */
export function cardLink(name, key) {
  return `${location.origin}/card#${new URLSearchParams({ name, key })}`;
}

/** @type {() => void} */
function takeLogin() {
  if (location.pathname !== "/card") return;
  const parts = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", SCANNED);
  scanned.login = `${parts.get("name") ?? ""} ${parts.get("key") ?? ""}`.trim();
}

takeLogin();
