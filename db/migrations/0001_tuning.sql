-- Trigram indexes make a search for a rare word as quick in a large install as in a small one. Search works without them,
-- so a database that may not have the extension still starts.
DO $$
BEGIN
  CREATE EXTENSION IF NOT EXISTS pg_trgm;
  CREATE INDEX reviews_search ON reviews USING gin (search_text gin_trgm_ops);
  CREATE INDEX runs_search ON runs USING gin ((id || ' ' || agent || ' ' || title) gin_trgm_ops);
EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR undefined_file OR undefined_object THEN
  NULL;
END
$$;
--> statement-breakpoint
-- A commitment and its report together pass the 2 kB at which Postgres starts to compress, which takes longer than the write.
ALTER TABLE attempts SET (toast_tuple_target = 8160);
