package mysql_test

import (
	"strings"
	"testing"

	"brine/internal/value"
	"brine/states/toolplan/tooltest"
)

// The server's own sql_mode is the one that is hardest to quote for.
const setup = `install -d -o mysql /run/mysqld /srv/data
options='--datadir=/srv/data --user=mysql --innodb-log-file-size=8M --innodb-buffer-pool-size=16M'
mariadb-install-db $options --skip-test-db >/dev/null
setsid mariadbd $options --sql-mode=NO_BACKSLASH_ESCAPES,ANSI_QUOTES >/dev/null 2>&1 &
for try in $(seq 300); do mariadb-admin ping >/dev/null 2>&1 && break; sleep 0.1; done`

func on(t *testing.T, test func(h *tooltest.Host)) {
	t.Helper()
	tooltest.On(t, "mariadb mariadbd", setup, test)
}

func TestUsers(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		commands := h.Spy("mariadb")
		h.Converges(`app: {mysql_user.present: [name: 'o''d\d', password: 'hunter2''"\#ü']}`, `mariadb -e "SET PASSWORD FOR 'o''d\\d'@localhost = PASSWORD('x')"`)
		h.Pillar = value.MapOf("mysql.user", `o'd\d`, "mysql.pass", `hunter2'"\#ü`)
		h.Returns("['information_schema']", "mysql.db_list")
		h.Returns("[]: exit status 1", "mysql.db_list", "connection_pass", "wrong")
		h.Pillar = nil
		for _, proof := range []string{"password_hash: '*2470C0C06DEE42FD1618BB99005ADCA2EC9D1E19'", "allow_passwordless: True", "unix_socket: True", "unix_socket: True, password: one"} {
			h.Converges("app: {mysql_user.present: ["+proof+"]}", "")
		}
		h.Shell(`mariadb -e "INSTALL SONAME 'auth_ed25519'"`)
		h.Converges("app: {mysql_user.present: [password: one, auth_plugin: ed25519]}", "")
		h.Converges("app: {mysql_user.present: [password: two, auth_plugin: ed25519]}", "")
		h.Fails("app: mysql_user.present", "Either password or password_hash")
		h.Same(h.Converges("app: mysql_user.absent", "mariadb -e 'CREATE USER app@localhost'"), "{'app': 'Absent'}")

		h.Converges("root: {mysql_user.present: [password: hunter2, connection_user: root]}", "")
		h.Shell(`printf '[client]\npassword=hunter2\n' >/srv/my.cnf`)
		h.Returns("True", "mysql.user_exists", "user", "root", "connection_default_file", "/srv/my.cnf")
		if strings.Contains(commands(), "hunter2") {
			t.Error(commands())
		}
	})
}

func TestDatabases(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Converges("'a`b; c': {mysql_database.present: [character_set: utf8]}", "mariadb -e 'ALTER DATABASE \"a`b; c\" CHARACTER SET latin1'")
		h.Returns("{'query time': ...'rows affected': 0}", "mysql.query", "database", "a`b; c", "query", "CREATE TABLE t (a text, b int)")
		h.Returns("{'query time': ...'rows returned': 0, 'columns': ['a', 'b'], 'results': []}", "mysql.query", "database", "a`b; c", "query", "SELECT * FROM t")
		h.Returns("{'query time': ...'rows affected': 1}", "mysql.query", "database", "a`b; c", "query", "INSERT t VALUES ('x\ty', NULL);")
		h.Returns(`{'query time': ...'results': [['x\ty', None]]}`, "mysql.query", "database", "a`b; c", "query", "SELECT * FROM t -- all")
		h.Returns("['t']", "mysql.db_tables", "name", "a`b; c")
		h.Refuses("'a`b; c': {mysql_database.present: [protect: True]}\nx: {mysql_database.absent: [name: 'a`b; c']}", "the MySQL database a`b; c")
		h.Converges("'a`b; c': mysql_database.absent", "")
		h.Fails("mysql: mysql_database.absent", "the server's own")
		h.Fails("shop: {mysql_database.present: [connection_unix_socket: /srv/ghost]}", "MySQL Error 2002")
	})
}

func TestGrants(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Shell("mariadb -e 'CREATE USER app@localhost; CREATE DATABASE my_shop; CREATE TABLE my_shop.t (a int, b int)'")
		for _, grant := range []string{
			"grant: 'select, insert', database: my_shop.*", "grant: all, database: my_shop.*, grant_option: True", "grant: 'select (a, b), update', database: my_shop.t",
			"grant: 'replication client,reload', database: '*.*'", "grant: all privileges, database: '*.*', ssl_option: [SSL: True, CIPHER: x]",
			"grant: select, database: '`my_%`.*', escape: False",
		} {
			h.Same(h.Converges("g: {mysql_grants.present: [user: app, "+grant+"]}", ""), "{'g': 'Present'}")
			h.Same(h.Converges("g: {mysql_grants.absent: [user: app, "+grant+"]}", ""), "{'g': 'Absent'}")
		}
		h.Returns("True", "mysql.grant_add", "grant", "drop", "database", "my_shop.*", "user", "app")
		h.Converges("g: {mysql_grants.present: [user: app, grant: select, database: my_shop.*, revoke_first: True]}", "")
		h.Returns("[...'GRANT SELECT ON `my\\\\_shop`.* TO `app`@`localhost`']", "mysql.user_grants", "user", "app")
		h.Fails("g: {mysql_grants.present: [user: ghost, grant: select, database: my_shop.*]}", "ghost@localhost does not exist")
		h.Fails("g: {mysql_grants.present: [user: app, grant: 'select; drop', database: my_shop.*]}", "Invalid grant")
	})
}
