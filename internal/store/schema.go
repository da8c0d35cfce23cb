package store

import "errors"

var errLaterRelease = errors.New("a later release of Brine wrote it; run that release")

// migrations lead from each version of the schema to the next. A released one is never changed.
// They serve both engines, in SQLite's names for the types.
var migrations = []string{`
CREATE TABLE jobs (
	jid     TEXT PRIMARY KEY,
	started BIGINT NOT NULL, -- Unix nanoseconds
	request BLOB NOT NULL,   -- msgpack: who asked for what, with secrets masked
	targets BLOB NOT NULL,   -- msgpack: the minions, by their first status
	pending BLOB             -- encrypted: the job in full, while any target is open
);
CREATE INDEX jobs_by_start ON jobs (started);
CREATE INDEX open_jobs ON jobs (jid) WHERE pending IS NOT NULL;

CREATE TABLE results (
	jid       TEXT NOT NULL,
	minion    TEXT NOT NULL,
	status    TEXT NOT NULL,
	code      BIGINT NOT NULL,
	outputter TEXT NOT NULL,
	value     BLOB, -- msgpack, with secrets masked
	PRIMARY KEY (jid, minion)
);

CREATE TABLE minions (
	id         TEXT PRIMARY KEY,
	public_key BLOB NOT NULL, -- that made the reports
	trusted    BLOB,          -- msgpack grains
	reported   BLOB,
	disputed   BOOLEAN NOT NULL
);

CREATE TABLE mine (
	minion     TEXT NOT NULL,
	name       TEXT NOT NULL,
	public_key BLOB NOT NULL, -- that published it
	sealed     BLOB NOT NULL, -- encrypted: the value, and who may read it
	PRIMARY KEY (minion, name)
);
CREATE INDEX mine_by_name ON mine (name, minion);

CREATE TABLE audit (
	at      BIGINT NOT NULL, -- Unix nanoseconds
	who     TEXT NOT NULL,
	action  TEXT NOT NULL,
	subject TEXT NOT NULL,
	jid     TEXT NOT NULL
);
CREATE INDEX audit_by_time ON audit (at);
`}
