INSERT INTO schema_compatibility VALUES (12, 12);

-- When a game's board was first shown to its player, or 0 if that is not known.
ALTER TABLE games ADD COLUMN shown_at BIGINT NOT NULL DEFAULT 0;

-- A result is a program's if its game was too_fast, or if its player is among the bots. It is timed if its moves
-- arrived at a hand's pace. The metric 'time' has each player's fastest timed game.
ALTER TABLE results ADD COLUMN timed BIGINT NOT NULL DEFAULT 0;
ALTER TABLE results ADD COLUMN program BIGINT NOT NULL DEFAULT 0;
ALTER TABLE results ADD COLUMN too_fast BIGINT NOT NULL DEFAULT 0;
ALTER TABLE contest_results ADD COLUMN program BIGINT NOT NULL DEFAULT 0;
ALTER TABLE contest_results ADD COLUMN too_fast BIGINT NOT NULL DEFAULT 0;
-- Earlier results have only their total time. It is still shown if a hand could have made it.
UPDATE results SET timed = 1 WHERE millis > 0 AND millis >= 150 * (moves - 1);
UPDATE results SET program = 1 WHERE player IN (SELECT player FROM bots);
UPDATE contest_results SET program = 1 WHERE player IN (SELECT player FROM bots);

-- Race ratings: Weng-Lin skill and uncertainty, in millionths. A league is 'people' or 'programs'.
CREATE TABLE race_ratings (
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    league TEXT NOT NULL,
    skill BIGINT NOT NULL,
    uncertainty BIGINT NOT NULL,
    races BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    rated_at BIGINT NOT NULL,
    PRIMARY KEY (player, league)
);
INSERT INTO race_ratings
SELECT player, CASE WHEN player IN (SELECT player FROM bots) THEN 'programs' ELSE 'people' END,
    skill, uncertainty, races, wins, rated_at FROM ratings;
DROP TABLE ratings;

-- The week of week_at, counted from the one that holds 1970-01-01.
ALTER TABLE sprints ADD COLUMN week BIGINT NOT NULL DEFAULT 0;
UPDATE sprints SET week = (week_at / 86400000 + 3) / 7;

-- How many sprints a player has started, which decides the boards of their next.
CREATE TABLE sprint_counts (
    player BIGINT PRIMARY KEY REFERENCES players (id) ON DELETE CASCADE,
    sprints BIGINT NOT NULL
);

-- The boards of a player's latest puzzles, numbered in order. A board and its mirror image have the same key.
CREATE TABLE puzzle_boards (
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    serial BIGINT NOT NULL,
    board BIGINT NOT NULL,
    PRIMARY KEY (player, serial)
);

-- A player's rating after each of their latest puzzles, in thousandths.
CREATE TABLE puzzle_history (
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    league TEXT NOT NULL,
    puzzles BIGINT NOT NULL,
    rating BIGINT NOT NULL,
    PRIMARY KEY (player, league, puzzles)
);
INSERT INTO puzzle_history SELECT player, league, puzzles, rating FROM puzzle_ratings;

-- A player's latest unranked win of a daily that was still open. It keeps their streak going.
CREATE TABLE daily_repeats (
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    day BIGINT NOT NULL,
    won_at BIGINT NOT NULL,
    PRIMARY KEY (player, day)
);

-- Each change of the servers' time zone. Before the first, it was UTC.
CREATE TABLE time_zones (
    since BIGINT PRIMARY KEY,
    zone TEXT NOT NULL
);

-- How many players played on each day, and how many games they won.
CREATE TABLE turnout (
    day BIGINT PRIMARY KEY,
    players BIGINT NOT NULL,
    wins BIGINT NOT NULL
);
INSERT INTO turnout
SELECT played_at / 86400000, COUNT(DISTINCT player), COUNT(CASE WHEN state = 'solved' THEN 1 END)
FROM games WHERE slot IS NULL AND moves > 0 GROUP BY played_at / 86400000;

-- daily_optima.rs then gives their optimum to the games on dailies that lack it.
