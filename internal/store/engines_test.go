package store_test

import (
	"path/filepath"
	"testing"

	"brine/internal/fleettest"
	"brine/internal/store"
)

// opener opens one database, as often as it is called.
type opener func() *store.Store

func sqliteIn(t *testing.T, dir string) opener {
	return func() *store.Store {
		s := must(store.Open(filepath.Join(dir, "a b?#%41", "master.db")))
		t.Cleanup(func() { _ = s.Close() })
		return s
	}
}

func postgresAt(t *testing.T, address string) opener {
	return func() *store.Store {
		s := must(store.OpenShared(address))
		t.Cleanup(func() { _ = s.Close() })
		return s.Store
	}
}

// everyStore is what holds for both engines.
var everyStore = map[string]func(*testing.T, opener){
	"a job outlives the process":                    aJobOutlivesTheProcess,
	"the order of writes does not matter":           theOrderOfWritesDoesNotMatter,
	"concurrent writes all arrive":                  concurrentWritesAllArrive,
	"a failed write leaves nothing":                 aFailedWriteLeavesNothing,
	"pruning spares open and new jobs":              pruningSparesOpenAndNewJobs,
	"an old key cannot delete its successor's data": anOldKeyCannotDeleteItsSuccessorsRecord,
	"the mine sorts by bytes":                       theMineSortsByBytes,
	"odd bytes fail no write":                       oddBytesFailNoWrite,
}

func TestSQLite(t *testing.T) {
	for name, test := range everyStore {
		t.Run(name, func(t *testing.T) { test(t, sqliteIn(t, t.TempDir())) })
	}
}

func TestPostgreSQL(t *testing.T) {
	server := fleettest.PostgresFor(t)
	for _, tests := range []map[string]func(*testing.T, opener){everyStore, sharedStore} {
		for name, test := range tests {
			t.Run(name, func(t *testing.T) { test(t, postgresAt(t, must(server.NewDatabase()))) })
		}
	}
	t.Run("a later release's database is refused", func(t *testing.T) {
		address := must(server.NewDatabase())
		postgresAt(t, address)()
		must(server.SQL(address, "INSERT INTO migrations VALUES ('shared', 99)"))
		_, err := store.OpenShared(address)
		refused(t, err, "a later release")
	})
}
