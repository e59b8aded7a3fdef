-- One row. Every write locks it first, so the feed has commit order and no gaps.
CREATE TABLE feed_head (position BIGINT NOT NULL);
INSERT INTO feed_head VALUES (0);

-- What each recent commit changed, as a JSON list. position counts all changes up to its last.
CREATE TABLE feed (
    position BIGINT PRIMARY KEY,
    changes TEXT NOT NULL
);

-- Recent writes that would count twice if they were applied twice.
CREATE TABLE applied (
    id BIGINT PRIMARY KEY,
    applied_at BIGINT NOT NULL
);

-- A login finds its player by the key, so that no change to Unicode's tables can lock one out.
CREATE INDEX players_by_key ON players (key_hash) WHERE key_hash IS NOT NULL;
