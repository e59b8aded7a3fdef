-- Null for a ban or mute that lasts until it is lifted.
ALTER TABLE sanctions ADD COLUMN ends_at BIGINT;

-- What one player has told the admin about another, as JSON.
CREATE TABLE reports (
    reporter BIGINT NOT NULL,
    subject BIGINT NOT NULL,
    made_at BIGINT NOT NULL,
    report TEXT NOT NULL,
    PRIMARY KEY (reporter, subject)
);
