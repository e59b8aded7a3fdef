-- The easy sister of each row in dailies.
CREATE TABLE easy_dailies (
    day BIGINT PRIMARY KEY,
    layout TEXT NOT NULL
);

-- Guests who have more than results. With a key, or a row in ssh_keys, they can come back.
CREATE TABLE guests (
    player BIGINT PRIMARY KEY,
    key_hash TEXT UNIQUE,
    seen_at BIGINT NOT NULL
);

-- Names that have said that they are programs.
CREATE TABLE bots (player BIGINT PRIMARY KEY);

-- Glicko, in thousandths. A league is 'people' or 'programs'.
CREATE TABLE puzzle_ratings (
    player BIGINT NOT NULL,
    league TEXT NOT NULL,
    rating BIGINT NOT NULL,
    deviation BIGINT NOT NULL,
    puzzles BIGINT NOT NULL,
    rated_at BIGINT NOT NULL,
    PRIMARY KEY (player, league)
);

-- The best sprint of a player's latest week, and of all.
CREATE TABLE sprints (
    player BIGINT NOT NULL,
    league TEXT NOT NULL,
    week_solved BIGINT NOT NULL,
    week_at BIGINT NOT NULL,
    best_solved BIGINT NOT NULL,
    best_at BIGINT NOT NULL,
    PRIMARY KEY (player, league)
);

-- The puzzle or challenge that a player has under way, as JSON. Its group gets no solver help.
CREATE TABLE trials (
    player BIGINT PRIMARY KEY,
    id BIGINT NOT NULL,
    board_group BIGINT NOT NULL,
    dealt_at BIGINT NOT NULL,
    trial TEXT NOT NULL
);
CREATE INDEX trials_by_group ON trials (board_group);

-- Challenges that await an answer, each as the trial that the rival will get.
CREATE TABLE challenges (
    id BIGINT PRIMARY KEY,
    challenger BIGINT NOT NULL,
    rival BIGINT NOT NULL,
    board_group BIGINT NOT NULL,
    sent_at BIGINT NOT NULL,
    trial TEXT NOT NULL
);
CREATE INDEX challenges_by_challenger ON challenges (challenger);
CREATE INDEX challenges_by_rival ON challenges (rival);
CREATE INDEX challenges_by_group ON challenges (board_group);

CREATE TABLE duels (
    winner BIGINT NOT NULL,
    loser BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    PRIMARY KEY (winner, loser)
);
CREATE INDEX duels_by_loser ON duels (loser);

-- Messages, results of challenges and lost records. The sender and the content are JSON.
CREATE TABLE letters (
    id BIGINT PRIMARY KEY,
    player BIGINT NOT NULL,
    sender BIGINT NOT NULL,
    sender_account TEXT NOT NULL,
    content TEXT NOT NULL,
    sent_at BIGINT NOT NULL,
    read_at BIGINT
);
CREATE INDEX letters_by_player ON letters (player);
CREATE INDEX letters_by_sender ON letters (sender);
CREATE INDEX letters_by_age ON letters (sent_at);

-- Whom a player ignores and which levels they have skipped, as JSON in which every key is optional.
CREATE TABLE lists (
    player BIGINT PRIMARY KEY,
    lists TEXT NOT NULL
);

-- The last day's rated races, by which a repeated pairing is known.
CREATE TABLE race_places (
    player BIGINT NOT NULL,
    race BIGINT NOT NULL,
    place BIGINT NOT NULL,
    raced_at BIGINT NOT NULL,
    PRIMARY KEY (player, race)
);
