package fault_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestKeysHoldOnEveryMaster(t *testing.T) {
	t.Parallel()
	c := newRig(t).share()
	c.write("accept.sls", "{% if data.act == 'pend' and data.id == 'b' %}accept: {wheel.key.accept: [args: [match: b]]}{% endif %}\n")
	for _, name := range c.Masters {
		c.set(name, fmt.Sprintf("reactor: [{salt/auth: [%s]}]\n", c.path("accept.sls")))
	}
	c.must(c.Up())
	for _, id := range []string{"a", "b"} {
		c.set(id, "master: "+c.Addresses("127.0.0.1", 1)[0]+"\n")
		c.must(c.Start(id))
	}
	c.awaitOn(master, "True", "b", "test.ping")
	c.awaitOn(master3, "\na\n", "key", "-l", "unaccepted")
	c.on(master3, "key", "-y", "-a", "a")
	c.expect(c.ctl("a", "test.ping"), "True")

	c.on(master3, "key", "-y", "-d", "a")
	if targets := c.ctl("--preview-target", "*"); strings.Contains(targets, "- a") {
		t.Errorf("a deleted key is still a target:\n%s", targets)
	}
	c.awaitFile("a.log", "has deleted the key of a")
}
