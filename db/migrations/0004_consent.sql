CREATE TABLE "access_version" (
	"single" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"version" bigint NOT NULL
);
--> statement-breakpoint
ALTER TABLE "calls" ADD COLUMN "erased" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "taken_back_at" timestamp (3) with time zone;--> statement-breakpoint
CREATE INDEX "calls_unpermitted" ON "calls" USING btree ("run_pk") WHERE unpermitted;--> statement-breakpoint
-- Every transaction ends by calling this. A change to access waits for the transactions that have passed this point, and
-- those that come later wait for it, and then read its version. It is a function because that read needs a snapshot taken
-- after the wait. It returns the version from before any change of the caller's own.
CREATE OR REPLACE FUNCTION holdpoint_lock_access(changing boolean) RETURNS bigint LANGUAGE plpgsql VOLATILE AS $$
DECLARE
  before bigint;
BEGIN
  IF changing THEN
    PERFORM pg_advisory_xact_lock(4815162344);
    INSERT INTO access_version (version) VALUES (1)
      ON CONFLICT (single) DO UPDATE SET version = access_version.version + 1
      RETURNING version - 1 INTO before;
  ELSE
    PERFORM pg_advisory_xact_lock_shared(4815162344);
    SELECT version INTO before FROM access_version;
  END IF;
  RETURN coalesce(before, 0);
END
$$;
--> statement-breakpoint
UPDATE calls SET erased = true WHERE summary = '[erased]' AND args = '"[erased]"';
--> statement-breakpoint
-- A result that arrived after its call was erased was stored all the same.
UPDATE calls SET output = NULL, error = NULL WHERE erased;
--> statement-breakpoint
-- A yes to an edit or an answer that has since been erased can no longer be carried out.
UPDATE reviews SET outcome = unanswered_outcome, taken_back_at = erased_at
  WHERE erased_at IS NOT NULL AND outcome = 'proceed' AND call_pk IS NULL AND split_part(decision, '"', 4) IN ('edit', 'answer');
--> statement-breakpoint
UPDATE reviews SET taken_back_at = erased_at
  WHERE erased_at IS NOT NULL AND outcome <> 'proceed' AND call_pk IS NOT NULL AND collected_at < erased_at
    AND split_part(decision, '"', 4) IN ('continue', 'continue_task', 'edit');
