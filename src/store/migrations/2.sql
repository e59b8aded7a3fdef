-- The SSH keys by which players are known, as SHA-256 fingerprints.
CREATE TABLE ssh_keys (
    fingerprint TEXT PRIMARY KEY,
    player BIGINT NOT NULL
);
CREATE INDEX ssh_keys_by_player ON ssh_keys (player);
