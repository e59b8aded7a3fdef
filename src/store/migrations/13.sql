INSERT INTO schema_compatibility VALUES (13, 13);

-- A club has no owner once the admin has deleted that player. If it is_public, its pupils are not hidden.
CREATE TABLE clubs (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    owner BIGINT REFERENCES players (id) ON DELETE SET NULL,
    code TEXT NOT NULL UNIQUE,
    has_chat BIGINT NOT NULL,
    is_public BIGINT NOT NULL
);
CREATE INDEX clubs_by_owner ON clubs (owner);

-- chosen_at is when the member last made this the club that their commands act on.
CREATE TABLE members (
    club BIGINT NOT NULL REFERENCES clubs (id) ON DELETE CASCADE,
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    chosen_at BIGINT NOT NULL,
    seen_at BIGINT NOT NULL,
    PRIMARY KEY (club, player)
);
CREATE INDEX members_by_player ON members (player);

-- An account that a club's owner has made. The row outlasts the membership and the club, so that the pupil stays
-- hidden. asked is the key of the name that the owner gave, to which a number may have been added.
CREATE TABLE pupils (
    player BIGINT PRIMARY KEY REFERENCES players (id) ON DELETE CASCADE,
    club BIGINT NOT NULL,
    asked TEXT NOT NULL,
    hidden BIGINT NOT NULL
);
CREATE INDEX pupils_by_club ON pupils (club);

-- The club that a contest is for, or 0 for the admin's. A club's contest has "CLUB:" before its id.
ALTER TABLE contests ADD COLUMN club BIGINT NOT NULL DEFAULT 0;
CREATE INDEX contests_by_club ON contests (club);
CREATE INDEX contest_boards_by_contest ON contest_boards (contest);

-- The times between which a contest counts for a member who has been given more time.
CREATE TABLE extra_time (
    contest BIGINT NOT NULL REFERENCES contests (serial) ON DELETE CASCADE,
    player BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    starts_at BIGINT NOT NULL,
    ends_at BIGINT NOT NULL,
    PRIMARY KEY (player, contest)
);
