-- Every game becomes a row of games, and every row that belongs to a player goes when the player does.
-- SQLite cannot add a foreign key to a table, so each is made anew. Rows of deleted players are dropped.
-- The games that were stored as JSON are then moved by gather_games.rs.
INSERT INTO schema_compatibility VALUES (10, 10);

-- Every mode's games. A row with a slot is a save, which is a copy of a game.
-- board is the start's fingerprint, or names a daily. start is a saved game with no moves.
-- A row with no moves only records which level its player had open.
CREATE TABLE games (
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    kind TEXT NOT NULL,
    layout TEXT NOT NULL,
    board TEXT NOT NULL,
    state TEXT NOT NULL,
    moves BIGINT NOT NULL,
    steps BIGINT NOT NULL,
    optimum BIGINT,
    assisted BIGINT NOT NULL,
    hints BIGINT NOT NULL,
    played_at BIGINT NOT NULL,
    origin BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    allows_hints BIGINT NOT NULL,
    millis BIGINT NOT NULL,
    begun_at BIGINT NOT NULL,
    start TEXT NOT NULL,
    history TEXT NOT NULL,
    redo TEXT NOT NULL,
    times TEXT,
    slot TEXT,
    PRIMARY KEY (player, id)
);

-- A game that was the best by both moves and steps had two results, and gets one id.
ALTER TABLE results RENAME TO old_results;
CREATE TABLE numbered_results AS
SELECT old_results.*, DENSE_RANK() OVER (ORDER BY player, board, achieved_at, history) AS game
FROM old_results WHERE player IN (SELECT id FROM players);
DROP TABLE old_results;

INSERT INTO games
SELECT player, game,
    CASE WHEN board LIKE 'daily%' THEN 'daily' ELSE 'listed' END,
    CASE WHEN board LIKE 'daily-easy:%' THEN 'daily-easy' WHEN board LIKE 'daily:%' THEN 'daily'
        ELSE 'unlisted' END,
    board, 'solved', moves, steps, NULL, 0, 0, achieved_at, game, 1,
    CASE WHEN board LIKE 'daily%' THEN 0 ELSE 1 END,
    millis, achieved_at - millis,
    '{"version":2,"layout":"' || COALESCE(boards.layout, '') || '"}', history, '', NULL, NULL
FROM numbered_results LEFT JOIN boards ON boards.id = board
WHERE true ON CONFLICT DO NOTHING;
DROP TABLE boards;

-- The index holds every column that a player's games are searched by.
CREATE INDEX games_by_time ON games (player, played_at, state, board, kind, moves, slot);
CREATE UNIQUE INDEX games_by_slot ON games (player, slot) WHERE slot IS NOT NULL;

-- Each player's best ranked game on each board, in each metric. The rankings are loaded from here.
CREATE TABLE results (
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    board TEXT NOT NULL,
    metric TEXT NOT NULL,
    moves BIGINT NOT NULL,
    steps BIGINT NOT NULL,
    millis BIGINT NOT NULL,
    achieved_at BIGINT NOT NULL,
    game BIGINT NOT NULL,
    PRIMARY KEY (player, board, metric),
    FOREIGN KEY (player, game) REFERENCES games (player, id)
);
INSERT INTO results
SELECT player, board, metric, moves, steps, millis, achieved_at, game FROM numbered_results;
DROP TABLE numbered_results;

-- The day is counted from the Unix epoch. The grade is 'daily' or 'daily-easy'.
ALTER TABLE dailies RENAME TO old_dailies;
CREATE TABLE dailies (
    day BIGINT NOT NULL,
    grade TEXT NOT NULL,
    layout TEXT NOT NULL,
    PRIMARY KEY (day, grade)
);
INSERT INTO dailies SELECT day, 'daily', layout FROM old_dailies;
INSERT INTO dailies SELECT day, 'daily-easy', layout FROM easy_dailies;
DROP TABLE old_dailies;
DROP TABLE easy_dailies;

-- The hashes of the cookies by which players are known. A cookie that replaces another revokes it
-- when it is first used.
CREATE TABLE cookies (
    hash TEXT PRIMARY KEY,
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    replaces TEXT
);
INSERT INTO cookies SELECT SUBSTR(fingerprint, 5), player, NULL FROM ssh_keys
WHERE fingerprint LIKE 'web:%' AND player IN (SELECT id FROM players);
DELETE FROM ssh_keys WHERE fingerprint LIKE 'web:%';
CREATE INDEX cookies_by_player ON cookies (player);

-- Random secrets that all servers on this database share, such as the one that signs cookies.
CREATE TABLE secrets (
    name TEXT PRIMARY KEY,
    secret TEXT NOT NULL
);

-- The SSH keys by which players are known, as SHA-256 fingerprints.
ALTER TABLE ssh_keys RENAME TO old_ssh_keys;
CREATE TABLE ssh_keys (
    fingerprint TEXT PRIMARY KEY,
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE
);
INSERT INTO ssh_keys SELECT * FROM old_ssh_keys
WHERE player IN (SELECT id FROM players);
DROP TABLE old_ssh_keys;
CREATE INDEX ssh_keys_by_player ON ssh_keys (player);

-- Private messages, lost records and the modes' news: the kinds 'tell', 'record_lost' and 'mode'.
-- The sender's account and the content are JSON.
CREATE TABLE messages (
    id BIGINT PRIMARY KEY,
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    sender BIGINT REFERENCES players (id) ON DELETE CASCADE,
    sender_account TEXT NOT NULL,
    kind TEXT NOT NULL,
    content TEXT NOT NULL,
    sent_at BIGINT NOT NULL,
    read_at BIGINT
);
INSERT INTO messages SELECT id, player, (SELECT players.id FROM players WHERE players.id = sender), sender_account,
    CASE WHEN content LIKE '{"tell"%' THEN 'tell' WHEN content LIKE '{"record_lost"%' THEN 'record_lost'
        ELSE 'mode' END,
    content, sent_at, read_at FROM letters
WHERE player IN (SELECT id FROM players);
DROP TABLE letters;
CREATE INDEX messages_by_player ON messages (player);
CREATE INDEX messages_by_sender ON messages (sender);
CREATE INDEX messages_by_age ON messages (sent_at);

-- Solver help that a player has had on a position or its mirror images.
CREATE TABLE help_records (
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    family TEXT NOT NULL,
    hints BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (player, family)
);
INSERT INTO help_records SELECT * FROM spoilers
WHERE player IN (SELECT id FROM players);
DROP TABLE spoilers;

-- A player's language and the like, as JSON in which every key is optional.
ALTER TABLE preferences RENAME TO old_preferences;
CREATE TABLE preferences (
    player BIGINT PRIMARY KEY REFERENCES players (id) ON DELETE CASCADE,
    preferences TEXT NOT NULL
);
INSERT INTO preferences SELECT * FROM old_preferences
WHERE player IN (SELECT id FROM players);
DROP TABLE old_preferences;

-- Whom a player ignores and which levels they have skipped, as JSON in which every key is optional.
ALTER TABLE lists RENAME TO old_lists;
CREATE TABLE lists (
    player BIGINT PRIMARY KEY REFERENCES players (id) ON DELETE CASCADE,
    lists TEXT NOT NULL
);
INSERT INTO lists SELECT * FROM old_lists
WHERE player IN (SELECT id FROM players);
DROP TABLE old_lists;

-- Guests who have more than results. With a key, an SSH key or a cookie, they can come back.
ALTER TABLE guests RENAME TO old_guests;
CREATE TABLE guests (
    player BIGINT PRIMARY KEY REFERENCES players (id) ON DELETE CASCADE,
    key_hash TEXT UNIQUE,
    seen_at BIGINT NOT NULL
);
INSERT INTO guests SELECT * FROM old_guests
WHERE player IN (SELECT id FROM players);
DROP TABLE old_guests;

-- How often a player has logged in. A session from an earlier login may not store their games.
ALTER TABLE epochs RENAME TO old_epochs;
CREATE TABLE epochs (
    player BIGINT PRIMARY KEY REFERENCES players (id) ON DELETE CASCADE,
    epoch BIGINT NOT NULL
);
INSERT INTO epochs SELECT * FROM old_epochs
WHERE player IN (SELECT id FROM players);
DROP TABLE old_epochs;

-- Names that have said that they are programs.
ALTER TABLE bots RENAME TO old_bots;
CREATE TABLE bots (
    player BIGINT PRIMARY KEY REFERENCES players (id) ON DELETE CASCADE
);
INSERT INTO bots SELECT * FROM old_bots
WHERE player IN (SELECT id FROM players);
DROP TABLE old_bots;

-- Race ratings: Weng-Lin skill and uncertainty, in millionths.
ALTER TABLE ratings RENAME TO old_ratings;
CREATE TABLE ratings (
    player BIGINT PRIMARY KEY REFERENCES players (id) ON DELETE CASCADE,
    skill BIGINT NOT NULL,
    uncertainty BIGINT NOT NULL,
    races BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    rated_at BIGINT NOT NULL
);
INSERT INTO ratings SELECT * FROM old_ratings
WHERE player IN (SELECT id FROM players);
DROP TABLE old_ratings;

-- The last day's rated races, by which a repeated pairing is known.
ALTER TABLE race_places RENAME TO old_race_places;
CREATE TABLE race_places (
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    race BIGINT NOT NULL,
    place BIGINT NOT NULL,
    raced_at BIGINT NOT NULL,
    PRIMARY KEY (player, race)
);
INSERT INTO race_places SELECT * FROM old_race_places
WHERE player IN (SELECT id FROM players);
DROP TABLE old_race_places;

-- Glicko, in thousandths. A league is 'people' or 'programs'.
ALTER TABLE puzzle_ratings RENAME TO old_puzzle_ratings;
CREATE TABLE puzzle_ratings (
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    league TEXT NOT NULL,
    rating BIGINT NOT NULL,
    deviation BIGINT NOT NULL,
    puzzles BIGINT NOT NULL,
    rated_at BIGINT NOT NULL,
    PRIMARY KEY (player, league)
);
INSERT INTO puzzle_ratings SELECT * FROM old_puzzle_ratings
WHERE player IN (SELECT id FROM players);
DROP TABLE old_puzzle_ratings;

-- The best sprint of a player's latest week, and of all.
ALTER TABLE sprints RENAME TO old_sprints;
CREATE TABLE sprints (
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    league TEXT NOT NULL,
    week_solved BIGINT NOT NULL,
    week_at BIGINT NOT NULL,
    best_solved BIGINT NOT NULL,
    best_at BIGINT NOT NULL,
    PRIMARY KEY (player, league)
);
INSERT INTO sprints SELECT * FROM old_sprints
WHERE player IN (SELECT id FROM players);
DROP TABLE old_sprints;

-- The sprint of a player who has been cut off, as JSON. Its group gets no solver help.
ALTER TABLE held_sprints RENAME TO old_held_sprints;
CREATE TABLE held_sprints (
    player BIGINT PRIMARY KEY REFERENCES players (id) ON DELETE CASCADE,
    board_group BIGINT NOT NULL,
    ends_at BIGINT NOT NULL,
    sprint TEXT NOT NULL
);
INSERT INTO held_sprints SELECT * FROM old_held_sprints
WHERE player IN (SELECT id FROM players);
DROP TABLE old_held_sprints;

-- The puzzle or challenge that a player has under way, as JSON. It has the id of its game, and its
-- group gets no solver help.
CREATE TABLE attempts (
    player BIGINT PRIMARY KEY REFERENCES players (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    board_group BIGINT NOT NULL,
    dealt_at BIGINT NOT NULL,
    attempt TEXT NOT NULL
);
INSERT INTO attempts SELECT * FROM trials
WHERE player IN (SELECT id FROM players);
DROP TABLE trials;
CREATE INDEX attempts_by_group ON attempts (board_group);

-- Challenges that await an answer, each as the attempt that the rival will get.
ALTER TABLE challenges RENAME TO old_challenges;
CREATE TABLE challenges (
    id BIGINT PRIMARY KEY,
    challenger BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    rival BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    board_group BIGINT NOT NULL,
    sent_at BIGINT NOT NULL,
    attempt TEXT NOT NULL
);
INSERT INTO challenges SELECT * FROM old_challenges
WHERE challenger IN (SELECT id FROM players) AND rival IN (SELECT id FROM players);
DROP TABLE old_challenges;
CREATE INDEX challenges_by_challenger ON challenges (challenger);
CREATE INDEX challenges_by_rival ON challenges (rival);
CREATE INDEX challenges_by_group ON challenges (board_group);

-- How many challenges one player has won against another.
ALTER TABLE duels RENAME TO old_duels;
CREATE TABLE duels (
    winner BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    loser BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    wins BIGINT NOT NULL,
    PRIMARY KEY (winner, loser)
);
INSERT INTO duels SELECT * FROM old_duels
WHERE winner IN (SELECT id FROM players) AND loser IN (SELECT id FROM players);
DROP TABLE old_duels;
CREATE INDEX duels_by_loser ON duels (loser);

-- A player's first game of their fewest moves on a contest's board.
ALTER TABLE contest_results RENAME TO old_contest_results;
CREATE TABLE contest_results (
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    contest BIGINT NOT NULL,
    board TEXT NOT NULL,
    optimum BIGINT NOT NULL,
    moves BIGINT NOT NULL,
    steps BIGINT NOT NULL,
    millis BIGINT NOT NULL,
    achieved_at BIGINT NOT NULL,
    PRIMARY KEY (player, contest, board)
);
INSERT INTO contest_results SELECT * FROM old_contest_results
WHERE player IN (SELECT id FROM players);
DROP TABLE old_contest_results;
