-- Servers now lock only the players whom they write for, so none that took one lock for everything may run beside
-- them. The migration also adds the secret `channel`, from which the name of their notifications is derived.
INSERT INTO schema_compatibility VALUES (14, 14);
