-- When each start position was first offered as a level. It is 0 for those of the first start.
CREATE TABLE arrivals (
    board TEXT PRIMARY KEY,
    offered_at BIGINT NOT NULL
);
INSERT INTO schema_compatibility VALUES (9, 8);
