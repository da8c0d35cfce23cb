package debconf_test

import (
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules/pkg/pkgtest"
	"brine/states/statetest"
)

func answer(t *testing.T, question string) string {
	return testhost.Shell(t, "echo GET "+question+" | debconf-communicate")
}

func TestSet(t *testing.T) {
	testhost.Need(t, "debconf-set-selections")
	pkgtest.OnApt(t, func(t *testing.T, r pkgtest.Repo) {
		c := r.Case(`
demo:
  debconf.set:
    - data:
        demo/name: {type: string, value: 'café # 1'}
        demo/sure: {type: boolean, value: 'false'}
        demo/pass: {type: password, value: hunter2hunter2}`)
		c.Folders = []string{"/var/cache/debconf"}
		c.Drift = func(*testing.T) {
			r.Call("debconf.set", "demo", "question", "demo/sure", "type", "boolean", "value", "true")
		}
		c.Verify = func(t *testing.T) {
			r.Same(answer(t, "demo/name")+answer(t, "demo/sure")+answer(t, "demo/pass"), "0 café # 10 false0 hunter2hunter2")
		}
		if predicted := statetest.DryRun(t, c).String(); strings.Contains(predicted, "hunter2") {
			t.Error(predicted)
		}
		r.Same(value.Repr(statetest.Check(t, c)[0].Changes), "{'demo/name': 'café # 1', 'demo/sure': 'false', 'demo/pass': '(password hidden)'}")
		r.Same(r.Call("debconf.show", "ghost"), "None")
		r.Fails(`demo: {debconf.set: [data: {demo/name: {type: string, value: "a\nb c string d"}}]}`, "must be one line")
	})
}

func TestSetFile(t *testing.T) {
	testhost.Need(t, "debconf-set-selections")
	pkgtest.OnApt(t, func(t *testing.T, r pkgtest.Repo) {
		c := r.Case("answers: {debconf.set_file: [source: 'salt://answers', template: jinja, defaults: {a: 1, b: 2}, context: {b: 3}]}")
		c.Tree = map[string]string{"answers": "# ours\r\ndemo\tdemo/list  multiselect {{ a }}, \\\r\n{{ b }}\r\ndemo demo/list seen false\ndemo demo/empty string"}
		statetest.Check(t, c)
		r.Same(r.Call("debconf.show", "demo"), "[['demo/empty', 'string', ''], ['demo/list', 'multiselect', '1, 3']]")

		c.Tree["answers"] = "\ndemo demo/list strnig x"
		if result := statetest.Apply(t, c)[0]; !result.Failed || !strings.HasPrefix(result.Comment, "salt://answers:2: the type") {
			t.Error(result)
		}
	})
}
