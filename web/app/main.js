// Starts the game. Listeners hear a message in the order in which they are imported here.

import { changed, observers, state } from "./state.js";
import "./identity.js";
import "./game.js";
import "./events.js";

import { routes, showAddress, updateScreen } from "./router.js";
import { account } from "./screens/account.js";
import { compete } from "./screens/compete.js";
import { contest } from "./screens/contest.js";
import { editor } from "./screens/editor.js";
import { games } from "./screens/games.js";
import { levels } from "./screens/levels.js";
import { people } from "./screens/people.js";
import { daily, inHand, level, race } from "./screens/play.js";
import { replay, review, solution } from "./screens/playback.js";
import { watch } from "./screens/watch.js";
import { connect, link, listen, lose } from "./wire.js";

Object.assign(routes, { "": inHand, play: level, daily, race, watch, levels, compete, contest });
Object.assign(routes, { people, me: account, games, editor, review, replay, solution });

/** In milliseconds. */
const SECOND_TRY = 5000;
let isKnown = false;
listen(({ event, returned, isRenewal }) => {
  // A server that does not know the player has to be told again what the address means.
  if (event === "welcome" && !(isKnown && (returned || isRenewal))) {
    // The choice of language is in a cookie by now.
    history.replaceState(history.state, "", location.pathname + location.hash);
    showAddress();
  }
  if (event === "welcome") isKnown = returned !== null;
  if (event === "welcome" && !isKnown) {
    setTimeout(
      () =>
        link.isUp && link.doubt && state.isNewcomer && location.pathname !== "/editor" && lose(),
      SECOND_TRY,
    );
  }
  changed();
});
observers.add(updateScreen);
// For the clocks.
setInterval(() => document.hidden || changed(), 1000);
connect();
