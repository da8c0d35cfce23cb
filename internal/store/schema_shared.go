package store

// expelledCode is the SQLSTATE with which begin_write refuses.
const expelledCode = "BR001"

// sharedMigrations add what only PostgreSQL holds. They follow migrations, and a released one is never changed.
//
// Advisory lock 0 is the turn to write. Because writes take turns, messages become
// visible in the order of their ids. Each master holds the lock of its own id.
var sharedMigrations = []string{`
CREATE TABLE pair (
	digest BLOB NOT NULL -- by which a master knows that it has the key pair of the others
);

CREATE TABLE keys (
	id    TEXT NOT NULL,
	state TEXT NOT NULL, -- the name of its folder in Salt's layout
	pem   BLOB NOT NULL,
	PRIMARY KEY (id, state)
);

CREATE TABLE moved (
	digest BLOB PRIMARY KEY -- of something that has come from a single master, and must not come again
);

CREATE TABLE masters (
	id      BIGINT PRIMARY KEY,     -- new at each start
	slot    BIGINT NOT NULL UNIQUE, -- the last two digits of its job ids
	name    TEXT NOT NULL,
	read_to BIGINT NOT NULL         -- the last message that it no longer needs
);

CREATE FUNCTION writer() RETURNS BIGINT LANGUAGE sql AS $$
	SELECT coalesce(nullif(current_setting('brine.master', true), ''), '0')::BIGINT
$$;

CREATE FUNCTION begin_write(master BIGINT, needs_turn BOOLEAN) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
	PERFORM set_config('brine.master', master::text, true), set_config('application_name', 'brine master ' || master, true);
	PERFORM pg_advisory_xact_lock(0) WHERE needs_turn;
	PERFORM FROM masters WHERE id = master FOR KEY SHARE; -- so that whoever expels it sees this write
	IF master <> 0 AND NOT FOUND THEN
		RAISE 'this master was expelled' USING ERRCODE = '` + expelledCode + `';
	END IF;
END $$;

ALTER TABLE jobs ADD master BIGINT NOT NULL DEFAULT writer(); -- follows the job while it is open

CREATE TABLE messages (
	id        BIGSERIAL PRIMARY KEY,
	sender    BIGINT NOT NULL DEFAULT writer(),
	number    BIGINT,                    -- the sender's own count, so that it may write one again
	recipient BIGINT NOT NULL DEFAULT 0, -- 0 for all
	kind      TEXT NOT NULL,
	subject   TEXT NOT NULL DEFAULT '',  -- the id of what has changed
	sealed    BLOB,                      -- encrypted
	UNIQUE (sender, number)
);
ALTER TABLE messages ALTER sealed SET STORAGE EXTERNAL; -- it would not compress

CREATE FUNCTION notify_recipient() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	PERFORM pg_notify('brine_' || NEW.recipient, NEW.id::text);
	RETURN NULL;
END $$;
CREATE TRIGGER added AFTER INSERT ON messages FOR EACH ROW EXECUTE FUNCTION notify_recipient();

CREATE FUNCTION note_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	PERFORM pg_advisory_xact_lock(0); -- an administrator's own statement has not taken it
	INSERT INTO messages (kind, subject) VALUES (TG_ARGV[0], coalesce(NEW.id, OLD.id)::text);
	RETURN NULL;
END $$;
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE ON keys FOR EACH ROW EXECUTE FUNCTION note_change('key');
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE ON minions FOR EACH ROW EXECUTE FUNCTION note_change('minion');
CREATE TRIGGER joined AFTER INSERT ON masters FOR EACH ROW EXECUTE FUNCTION note_change('joined');
CREATE TRIGGER gone AFTER DELETE ON masters FOR EACH ROW EXECUTE FUNCTION note_change('gone');
`}
