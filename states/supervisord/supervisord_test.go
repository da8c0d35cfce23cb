package supervisord_test

import (
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/modules"
	"brine/modules/moduletest"
	"brine/modules/supervisord"
	"brine/states/statetest"
)

const program = `printf '[program:%s]\ncommand=sleep %s\nstartsecs=0\n' `

func TestContract(t *testing.T) {
	testhost.Need(t, "supervisord")
	testhost.Run(t, func(t *testing.T) {
		if r := statetest.Apply(t, statetest.Case{SLS: "old: supervisord.dead"})[0]; !r.Failed || !strings.Contains(r.Comment, "status failed") {
			t.Errorf("without a daemon: %s", r)
		}
		testhost.Shell(t, "cd /etc/supervisor/conf.d; "+program+"old 900 >old.conf; supervisord -c ../supervisord.conf; "+
			"supervisorctl start old; "+program+"new 900 >new.conf")
		statetest.Check(t, statetest.Case{
			SLS: "old: supervisord.dead\nnew: supervisord.running",
			Verify: func(t *testing.T) {
				testhost.Expect(t, "supervisorctl status | awk '{print $1, $2}'", "new RUNNING\nold STOPPED")
			},
			Drift: func(t *testing.T) { testhost.Shell(t, "supervisorctl stop new") },
		})
		before := testhost.Shell(t, "supervisorctl pid new")
		r := statetest.Apply(t, statetest.Case{SLS: "edit: test.succeed_with_changes\nnew: {supervisord.running: [watch: [edit]]}"})
		if r[1].Comment != "Restarting service: new" || testhost.Shell(t, "supervisorctl pid new") == before {
			t.Error(r)
		}
		testhost.Shell(t, program+"new 901 >/etc/supervisor/conf.d/new.conf")
		statetest.Check(t, statetest.Case{SLS: "new: {supervisord.running: [update: True]}"})
		testhost.Expect(t, "ps -o args= $(supervisorctl pid new)", "sleep 901")
		moduletest.Templates(t, moduletest.Setup{Functions: [][]*modules.Func{supervisord.Functions()}}, [][2]string{
			{`{{ salt.supervisord.stop('new') }} {{ salt.supervisord.status().new.state }}`, "new: stopped STOPPED"},
		})
	})
}
