// Starts the game. Listeners hear a message in the order in which they are imported here.

import "./card-link.js";
import { noteDrawn, noteStarted } from "./stalled.js";
import "./identity.js";
import { shown } from "./game.js";
import "./events.js";
import "./banner.js";

import { go, path, routes, showAddress, updateScreen } from "./router.js";
import { account } from "./screens/account.js";
import { clubs, join } from "./screens/clubs.js";
import { compete } from "./screens/compete.js";
import { contest } from "./screens/contest.js";
import { editor } from "./screens/editor.js";
import { games } from "./screens/games.js";
import { levels } from "./screens/levels.js";

import { people } from "./screens/people.js";
import { board, daily, inHand, level } from "./screens/play.js";
import { replay, review, solution } from "./screens/playback.js";
import { race } from "./screens/race.js";
import { watch } from "./screens/watch.js";
import { changed, enteredRace, observers, site, state } from "./state.js";
import { ask, connect, link, listeners, lose } from "./wire.js";
import { lang } from "./words.js";

const SCREENS = {
  "": inHand,
  play: level,
  board,
  daily,
  race,
  watch,
  levels,
  compete,
  contest,
  people,
  club: clubs,
  join,
  me: account,
  games,
  editor,
  review,
  replay,
  solution,
};
for (const [name, screen] of Object.entries(SCREENS)) routes.set(name, screen);

/** In milliseconds. How soon a page that is a guest for want of the database asks again who it is. */
const SECOND_TRY = 5000;
let isKnown = false;
/** The id of the race that the player has last been taken to. */
let calledTo = "";

listeners.arrival.add(({ welcome, isRenewal }) => {
  Object.assign(site, {
    easiest: welcome.easiest,
    lessons: welcome.lessons,
    isLearning: Boolean(welcome.next_lesson),
    due: welcome.due,
    motd: [welcome.motd.join(" "), welcome.motd_zh.join(" ")],
  });
  if (welcome.lang !== lang) ask(`lang ${lang}`);
  // A server that does not know the player has to be told again what the address means.
  if (!(isKnown && (welcome.returned || isRenewal))) {
    // The choice of language is in a cookie by now.
    const address = new URL(location.href);
    address.searchParams.delete("lang");
    history.replaceState(history.state, "", address);
    showAddress();
    noteDrawn();
  }
  isKnown = welcome.returned !== null;
  if (!isKnown) setTimeout(() => isIdleStandIn() && lose(), SECOND_TRY);
});

/** Returns whether the player is a guest for want of the database, and has done nothing as one. @type {() => boolean} */
function isIdleStandIn() {
  const hasPlayed = !state.player.newcomer || Boolean(shown()?.moves);
  return link.isUp && link.isInDoubt && !hasPlayed && location.pathname !== "/editor";
}

// A racer who is at another screen is taken to their race once, as it starts.
observers.add(() => {
  const entered = enteredRace();
  if (!entered || entered.phase === "open" || entered.id === calledTo) return;
  calledTo = entered.id;
  if (!location.pathname.startsWith("/race")) go(path("race", entered.id));
});
observers.add(updateScreen);
// For the clocks.
setInterval(() => document.hidden || changed(), 500);
connect();
noteStarted();
