package fault_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

const soakStates = `
{% for n in range(20) %}
{{ opts.root_dir }}/managed/{{ n }}:
  file.managed:
    - source: salt://soak.conf
    - template: jinja
    - makedirs: true
{% endfor %}
changed:
  cmd.run:
    - name: echo changed
    - onchanges:
      - file: {{ opts.root_dir }}/managed/0
`

// TestSoak runs by hand: BRINE_SOAK=30m go test -v -timeout 0 -run Soak ./test/fault
func TestSoak(t *testing.T) {
	duration, err := time.ParseDuration(os.Getenv("BRINE_SOAK"))
	if err != nil {
		t.Skip("set BRINE_SOAK to a duration, such as 30m")
	}
	r := newRig(t)
	link, steady := r.newRelay(), minionNames(4)
	r.set(master, "keep_jobs_seconds: 60\n")
	r.set(steady[0], fmt.Sprintf("master_port: %d\n", link.port))
	r.write("states/soak.sls", soakStates)
	r.write("pillar/top.sls", "base: {'*': [app]}\n")
	r.must(r.Up(append(steady, "restarted")...))

	samples, round := map[string][]usage{}, 0
	for start := time.Now(); time.Since(start) < duration; round++ {
		r.soakRound(round)
		link.breakConnections()
		if round%5 == 0 {
			r.restart("restarted")
		}
		time.Sleep(2 * time.Second)
		r.must(r.Admit(append(steady, "restarted")...))
		samples[master] = append(samples[master], ask[struct{ Process usage }](r, "run", "manage.health").Process)
		for id, used := range ask[map[string]usage](r, "--static", "-L", strings.Join(steady, ","), "saltutil.health") {
			samples[id] = append(samples[id], used)
		}
	}
	t.Logf("%d rounds in %v", round, duration)
	for _, host := range slices.Sorted(maps.Keys(samples)) {
		checkFlat(t, host, samples[host])
	}
}

func (r *rig) soakRound(round int) {
	r.write("pillar/app.sls", fmt.Sprintf("round: %d\npassword: secret-{{ grains.id }}-%[1]d\n", round/3))
	r.write("states/soak.conf", fmt.Sprintf("edition %d\n{{ pillar.password }}\n", round/7))
	r.ctl("*", "test.ping")
	r.ctl("*", "cmd.run", fmt.Sprint("echo ", round))
	r.ctl("-I", fmt.Sprint("round:", round/3), "pillar.items")
	r.ctl("-b", "2", "*", "grains.item", "os")
	r.ctl("*", "state.apply", "soak")
	r.ctl("run", "jobs.lookup_jid", r.async("--queue=1m", "m*", "cmd.run", "sleep 0.3"))
	r.must(r.program("salt-call", "m01", "state.apply", "soak", "test=True").Run())
}

// usage is what saltutil.health returns.
type usage map[string]int

// checkFlat compares the second quarter of a run, when the caches are warm, with the last.
func checkFlat(t *testing.T, host string, samples []usage) {
	quarter := len(samples) / 4
	for figure, slack := range map[string]int{"goroutines": 3, "open_files": 3, "heap_bytes": 256 << 10, "resident_bytes": 2 << 20} {
		var medians []int
		for part := range slices.Chunk(samples[len(samples)%4:], quarter) {
			var values []int
			for _, sample := range part {
				values = append(values, sample[figure])
			}
			slices.Sort(values)
			medians = append(medians, values[quarter/2])
		}
		t.Logf("%s: median %s in each quarter: %v", host, figure, medians)
		if medians[3] > medians[1]+medians[1]/10+slack {
			t.Errorf("%s: %s keeps rising", host, figure)
		}
	}
}
