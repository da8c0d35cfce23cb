package program

import "testing"

func TestExamplesNameTheInstalledCommands(t *testing.T) {
	const written = `  salt-key -f web1   compare with 'salt-call key.finger' on the minion here
  echo master | ctl ssh plan web1
  master -c /etc/salt`
	for name, want := range map[string]string{
		"renamed": `  ctl key -f web1   compare with 'minion call key.finger' on the minion here
  echo master | ctl ssh plan web1
  master -c /etc/salt`,
		"brine-master": `  brine key -f web1   compare with 'brine-minion call key.finger' on the minion here
  echo master | brine ssh plan web1
  brine-master -c /etc/salt`,
		"salt-run": `  salt-key -f web1   compare with 'salt-call key.finger' on the minion here
  echo master | salt-ssh plan web1
  salt-master -c /etc/salt`,
	} {
		if got := familyOf(name).examples(written); got != want {
			t.Errorf("as %s:\n%s\nwant\n%s", name, got, want)
		}
	}
}
