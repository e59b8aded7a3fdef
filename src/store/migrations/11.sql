INSERT INTO schema_compatibility VALUES (11, 11);

-- A race keeps its row for a while after it has ended, so that its racers can come back to the result.
ALTER TABLE races ADD COLUMN ended_at BIGINT;
CREATE INDEX races_by_end ON races (ended_at);

-- A message is delivered once a client has taken it, and read once its player has seen it. In a browser
-- those are separate. The kind 'ignored_tell' is kept only for its sender.
ALTER TABLE messages ADD COLUMN delivered BIGINT NOT NULL DEFAULT 0;
UPDATE messages SET delivered = 1 WHERE read_at IS NOT NULL;

-- The stage or the exercise that the coach has set in a game.
ALTER TABLE games ADD COLUMN guide TEXT;

-- A position in which a player went wrong, after this many moves of a game. A game that has been searched for
-- mistakes has at least one row. A row that is never due again has no due_at.
CREATE TABLE drills (
    player BIGINT NOT NULL,
    game BIGINT NOT NULL,
    moves BIGINT NOT NULL,
    family TEXT NOT NULL,
    streak BIGINT NOT NULL,
    due_at BIGINT,
    PRIMARY KEY (player, game, moves),
    FOREIGN KEY (player, game) REFERENCES games (player, id) ON DELETE CASCADE ON UPDATE CASCADE
);
