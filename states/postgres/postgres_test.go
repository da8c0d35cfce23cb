package postgres_test

import (
	"strings"
	"testing"

	"brine/internal/value"
	"brine/states/toolplan/tooltest"
)

const setup = `pg_lsclusters -h | while read version name rest; do pg_dropcluster $version $name; done
version=$(ls /usr/lib/postgresql | tail -1)
LC_ALL=C.UTF-8 pg_createcluster --start -p 5432 -o fsync=off $version test -- --no-sync --auth-host=md5 --auth-local=peer
printf '#!/bin/sh\ncd /; exec runuser -u postgres -- psql -qAt -v ON_ERROR_STOP=1 -c "$1" $2\n' >/usr/local/bin/sql; chmod +x /usr/local/bin/sql`

func on(t *testing.T, test func(h *tooltest.Host)) {
	t.Helper()
	tooltest.On(t, "psql pg_createcluster", setup, test)
}

func TestRoles(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		commands := h.Spy("psql")
		const password = `hunter2'\ü:x`
		user := `app: {postgres_user.present: [name: "o'd\"d \\ :x", password: 'hunter2''\ü:x', createdb: True, groups: readers, valid_until: '2099-01-02', connlimit: 9`
		h.Converges("readers: postgres_group.present\n"+user+"]}", `sql "ALTER ROLE \"o'd\"\"d \\ :x\" NOCREATEDB PASSWORD 'other' VALID UNTIL 'infinity'"`)
		h.Same(h.Converges(user+", encrypted: scram-sha-256]}", `sql 'DROP ROLE readers; CREATE ROLE readers'`), `{'o\'d"d \\ :x': {'password': True}}`)
		h.Same(h.Apply(user+"]}").Comment, `User o'd"d \ :x is already present`)
		h.Returns("{'superuser': False, ...'can login': False", "postgres.role_get", "name", "readers")

		h.Pillar = value.MapOf("postgres.host", "127.0.0.1", "postgres.user", `o'd"d \ :x`, "postgres.pass", password)
		h.Returns(`[{'a': 'x,"y', 'b': ''}]`, "postgres.psql_query", "query", `SELECT 'x,"y' AS a, NULL AS b;`)
		h.Returns("[]: exit status 1", "postgres.psql_query", "query", "SELECT 1", "password", "wrong")
		h.Pillar = nil
		h.Returns("True", "postgres.user_update", "username", "readers", "rolepassword", password, "login", true)
		h.Converges("readers: {postgres_group.present: [password: False]}", "")
		h.Same(h.Converges("readers: postgres_group.absent", "sql 'CREATE ROLE readers'"), "{'readers': 'Absent'}")
		h.Fails(strings.Repeat("x", 64)+": postgres_user.present", "63 bytes")
		h.Fails("app: {postgres_user.present: [groups: ghost]}", `role "ghost" does not exist`)
		h.Returns("False", "postgres.user_exists", "name", "app")
		if strings.Contains(commands(), "hunter2") {
			t.Error(commands())
		}
	})
}

func TestDatabases(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Shell("install -d -o postgres /srv/fast")
		h.Converges(`
app: postgres_user.present
fast: {postgres_tablespace.present: [directory: /srv/fast, owner: app, options: {seq_page_cost: 1.5}]}
shop: {postgres_database.present: [owner: app, encoding: utf-8, template: template0, tablespace: fast]}
Sales: {postgres_schema.present: [dbname: shop, owner: app]}
hstore: {postgres_extension.present: [maintenance_db: shop, schema: Sales, ext_version: '1.7']}`,
			`sql 'ALTER DATABASE shop OWNER TO postgres; ALTER TABLESPACE fast RESET (seq_page_cost); ALTER EXTENSION hstore SET SCHEMA public' shop`)
		h.Same(h.Converges("hstore: {postgres_extension.present: [maintenance_db: shop, ext_version: '1.8']}", ""), "{'hstore': 'Upgraded'}")
		h.Fails("shop: {postgres_database.present: [encoding: latin1]}", "wrong parameters")

		h.Shell(`sql 'CREATE ROLE heir; CREATE TABLE t (id serial, h "Sales".hstore)' shop`)
		h.Converges("shop: {postgres_database.present: [owner: heir, owner_recurse: True]}", "")
		h.Same(h.Shell(`sql "SELECT tableowner FROM pg_tables WHERE tablename = 't'" shop`), "heir")
		h.Fails("hstore: {postgres_extension.absent: [maintenance_db: shop]}", "other objects depend on it")
		h.Converges("hstore: {postgres_extension.absent: [maintenance_db: shop, cascade: True]}\nSales: {postgres_schema.absent: [dbname: shop]}", "")
		const guard = "shop: {postgres_database.present: [protect: True]}\n"
		h.Refuses(guard+"x: {postgres_database.absent: [name: shop]}", "the PostgreSQL database shop")
		h.Refuses(guard+"test: {postgres_cluster.absent: [version: "+h.Shell("ls /usr/lib/postgresql | tail -1")+"]}", "the PostgreSQL database shop")
		h.Converges("shop: postgres_database.absent\nfast: postgres_tablespace.absent", "")
		h.Returns("{'postgres': {'Owner': 'postgres', 'Encoding': 'UTF8', ...", "postgres.db_list")
		h.Fails("s: {postgres_schema.present: [dbname: shop]}", `database "shop" does not exist`)
	})
}

func TestPrivileges(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Shell(`sql 'CREATE ROLE app; CREATE ROLE readers; CREATE TABLE "Orders" (id serial); CREATE TABLE b (); CREATE FUNCTION f(int) RETURNS int LANGUAGE sql AS $$SELECT 1$$'`)
		for _, grant := range []string{
			"object_type: table, object_name: Orders, privileges: [select, INSERT]", "object_type: table, object_name: ALL, privileges: [ALL]",
			"object_type: sequence, object_name: ALL, privileges: [USAGE], grant_option: True", "object_type: function, object_name: f(int), privileges: [EXECUTE]",
			"object_type: database, object_name: postgres, privileges: [ALL]", "object_type: schema, object_name: public, privileges: [CREATE]",
			"object_type: group, object_name: readers, grant_option: True",
		} {
			h.Same(h.Converges("app: {postgres_privileges.present: ["+grant+"]}", ""), "{'app': 'Present'}")
			h.Same(h.Converges("app: {postgres_privileges.absent: ["+grant+"]}", ""), "{'app': 'Absent'}")
		}
		h.Fails("app: {postgres_privileges.present: [object_type: table, object_name: b, privileges: ['SELECT; DROP']]}", "Invalid privilege(s)")
		h.Fails("app: {postgres_privileges.present: [object_type: table, object_name: ghost, privileges: [SELECT]]}", "the table ghost does not exist")
	})
}

func TestDryRunBeforeTheServer(t *testing.T) {
	tooltest.On(t, "psql", "true", func(h *tooltest.Host) {
		const user = "app: {postgres_user.present: [db_host: /srv/ghost, user: root]}"
		if result := h.DryRun(user); !result.Failed {
			t.Error(result)
		}
		if result := h.DryRun("/srv/ghost: file.directory\n" + user); !result.Unknown() {
			t.Error(result)
		}
	})
}
