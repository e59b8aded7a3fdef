-- Times are milliseconds since the Unix epoch. Every statement is also valid PostgreSQL.

CREATE TABLE schema_version (version BIGINT NOT NULL);
INSERT INTO schema_version VALUES (0);

-- A guest has a row only once they have a result, and no key_hash.
CREATE TABLE players (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    key_hash TEXT
);

-- Every layout that has a result, as a one-line grid.
CREATE TABLE boards (
    id TEXT PRIMARY KEY,
    layout TEXT NOT NULL
);

-- Each player's best game on each board, in each count.
CREATE TABLE results (
    player BIGINT NOT NULL,
    board TEXT NOT NULL,
    metric TEXT NOT NULL,
    moves BIGINT NOT NULL,
    steps BIGINT NOT NULL,
    millis BIGINT NOT NULL,
    achieved_at BIGINT NOT NULL,
    history TEXT NOT NULL,
    PRIMARY KEY (player, board, metric)
);

-- Solver help that a player has had on a position or its mirror images.
CREATE TABLE spoilers (
    player BIGINT NOT NULL,
    family TEXT NOT NULL,
    hints BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (player, family)
);

-- Named players' games. The slot '' is the game in hand, and a null board means practice.
CREATE TABLE saves (
    player BIGINT NOT NULL,
    slot TEXT NOT NULL,
    game_id BIGINT NOT NULL,
    layout_id TEXT NOT NULL,
    board TEXT,
    hints BIGINT NOT NULL,
    assisted BIGINT NOT NULL,
    moves BIGINT NOT NULL,
    millis BIGINT NOT NULL,
    saved_at BIGINT NOT NULL,
    game TEXT NOT NULL,
    PRIMARY KEY (player, slot)
);

-- By days since the Unix epoch.
CREATE TABLE dailies (
    day BIGINT PRIMARY KEY,
    layout TEXT NOT NULL
);

-- A named player's language and the like, as JSON in which every key is optional.
CREATE TABLE preferences (
    player BIGINT PRIMARY KEY,
    preferences TEXT NOT NULL
);

-- Weng-Lin skill and uncertainty, in millionths.
CREATE TABLE ratings (
    player BIGINT PRIMARY KEY,
    skill BIGINT NOT NULL,
    uncertainty BIGINT NOT NULL,
    races BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    rated_at BIGINT NOT NULL
);

-- A 'ban' or 'mute' on a player's id or an address range.
CREATE TABLE sanctions (
    penalty TEXT NOT NULL,
    target TEXT NOT NULL,
    label TEXT NOT NULL,
    PRIMARY KEY (penalty, target)
);
