// The page comes with a message that the game has not loaded. It goes once the script has started,
// and comes back if the script fails before it has drawn a screen.

const main = document.querySelector("main");
const message = main?.querySelector(".stalled");
let hasDrawn = false;

/** @type {() => void} */
export function noteStarted() {
  message?.remove();
}

/** @type {() => void} */
export function noteDrawn() {
  hasDrawn = true;
}

/** @type {() => void} */
function showMessage() {
  if (hasDrawn || !message) return;
  message.classList.remove("stalled");
  main?.replaceChildren(message);
}

message?.querySelector("a")?.addEventListener("click", (event) => {
  event.preventDefault();
  location.reload();
});
addEventListener("error", showMessage);
addEventListener("unhandledrejection", showMessage);
