INSERT INTO schema_compatibility VALUES (11, 11);

-- A race keeps its row for a while after it has ended, so that its racers can come back to the result.
ALTER TABLE races ADD COLUMN ended_at BIGINT;
CREATE INDEX races_by_end ON races (ended_at);

-- A message is delivered once a client has taken it, and read once its player has seen it. In a browser
-- those are separate. The kind 'ignored_tell' is kept only for its sender.
ALTER TABLE messages ADD COLUMN delivered BIGINT NOT NULL DEFAULT 0;
UPDATE messages SET delivered = 1 WHERE read_at IS NOT NULL;
