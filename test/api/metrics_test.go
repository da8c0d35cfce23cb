package api_test

import (
	"database/sql"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	_ "modernc.org/sqlite"
)

func TestMetrics(t *testing.T) {
	s := newSite(t, "metrics_address: METRICS\nmax_event_size: 5000\n")
	s.write("states/three.sls", "a: test.succeed_without_changes\nb: test.succeed_with_changes\nc: test.fail_without_changes\n")
	s.write("states/large.sls", "{% for i in range(100) %}\nn{{ i }}: test.nop\n{% endfor %}")
	s.up("db1", "web1")
	figures := func() string { return s.ask("", s.metricsURL+"/metrics", "") }
	s.expect(figures(), "\nbrine_minions_connected 2\n")

	_, _ = s.Ctl("*", "state.apply", "three") // it fails
	s.ctl("web1", "state.apply", "large")
	_, _ = s.Ctl("web1", "made.up")
	s.check(s.Signal("db1", syscall.SIGTERM))
	s.await(figures, "\nbrine_minions_connected 1\n")
	_, _ = s.Ctl("db1", "test.true")
	for _, line := range []string{
		`brine_jobs_total{function="state.apply"} 2`, `brine_jobs_total{function="other"} 1`, `brine_job_results_total{outcome="failed"} 3`,
		`brine_states_total{outcome="unchanged"} 102`, `brine_states_total{outcome="changed"} 2`, `brine_states_total{outcome="failed"} 2`,
		`brine_job_latency_seconds_bucket{kind="state",le="+Inf"} 3`, "brine_minions_accepted 2", "brine_jobs_open 0",
	} {
		s.await(figures, "\n"+line+"\n")
	}
	s.await(func() string { return strings.ReplaceAll(figures(), `not_connected"} 0`, "") }, `{outcome="not_connected"} `)
	s.absent(figures(), "web1")
}

func TestHealthFollowsTheStore(t *testing.T) {
	s := newSite(t, "metrics_address: METRICS").up()
	health := func() string { return s.ask("", s.metricsURL+"/health", "") }
	s.await(health, "200 ok")
	db := must(sql.Open("sqlite", "file:"+filepath.Join(s.Dir, "master/var/cache/salt/master/brine/master.db")+"?_pragma=busy_timeout(60000)"))
	defer db.Close()
	must(db.Exec("ALTER TABLE audit RENAME TO away"))
	s.expect(health(), "503 the job store fails")
	must(db.Exec("ALTER TABLE away RENAME TO audit"))
	s.await(health, "200 ok")
	s.absent(s.ctl("run", "audit.trail"), "1970")
}
