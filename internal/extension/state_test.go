package extension_test

import (
	"os"
	"path/filepath"
	"testing"

	"brine/internal/function"
	"brine/internal/value"
)

const jar = `
import os, time

def ret(name, result=True, comment="", **changes):
    return {"name": name, "result": result, "comment": comment, "changes": changes}

def do(name, code, unless=None):
    return eval(code)

def mod_watch(name, sfun):
    return ret(name, None if __opts__["test"] else True, "reacted to " + sfun)

def meet(name, other):
    open(name, "w").close()
    while not os.path.exists(other):
        time.sleep(0.01)
    return ret(name, comment="met")
`

// applies applies an SLS file, and wants a text in the result.
func applies(t *testing.T, sls string, test bool, wants ...string) {
	t.Helper()
	h := job(t, map[string]string{"_states/jar.py": jar, "a.sls": sls}, "test", test)
	for _, want := range wants {
		expect(t, h, want, "state.apply", "a")
	}
}

func TestStateResults(t *testing.T) {
	for code, want := range map[string]string{
		`ret('n', True, ['a', 'b'], new=1)`:                `{'name': 'n', 'changes': {'new': 1}, 'result': True, 'comment': 'a\nb'`,
		`ret(name, False, 'bad', new=1)`:                   `'changes': {'new': 1}, 'result': False, 'comment': 'bad'`,
		`ret(name, True, [__low__['__sls__'], __env__])`:   `'a\nbase'`,
		`ret(name, True, oct(os.umask(0)))`:                `'0o27'`,
		`dict(ret(name), warnings=['careful'])`:            `'careful'`,
		`ret(name)`:                                        `jar.do has no argument colour`,
		`{'name': name}`:                                   `not present in the state return: result, changes, comment`,
		`None`:                                             `Malformed state return`,
		`1 / 0`:                                            `An exception occurred in this state: _states/jar.py:8: ZeroDivisionError`,
		`__states__['test.fail_without_changes']('inner')`: `{'name': 'inner', 'changes': {}, 'result': False`,
		`__opts__.update(test=True) or ret(name, True, str(__states__['test.succeed_with_changes'](name)['result']))`: `'comment': 'None'`,
	} {
		applies(t, `x: {jar.do: [colour: red, umask: "027", code: "`+code+`"]}`, false, want)
	}
	applies(t, `x: {jar.do: [code: 1/0, unless: "true"]}`, false, "unless condition is true")
}

func TestModWatch(t *testing.T) {
	const sls = "a: test.succeed_with_changes\nx: {jar.do: [code: ret(name), watch: [a]]}"
	applies(t, sls, false, `'result': True, 'comment': 'reacted to do'`)
	applies(t, sls, true, `'result': None, 'comment': 'reacted to do'`)
}

func TestANestedStateSharesTheDryRun(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	sls := dir + ": file.directory\n" + dir + `/f: {jar.do: [code: "__opts__.update(test=False) or __states__['file.managed'](name, contents='x')"]}`
	applies(t, sls, true, `'changes': {'newfile': '`+dir+`/f'}, 'result': None`)
	if _, err := os.Stat(dir); err == nil {
		t.Error("the dry run wrote")
	}
}

func TestParallelStatesRunAtOnce(t *testing.T) {
	a, b := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	applies(t, a+": {jar.meet: [other: "+b+", parallel: true]}\n"+b+": {jar.meet: [other: "+a+", parallel: true]}", false, "'met'")
}

func TestReloadModulesFindsWhatAStateInstalled(t *testing.T) {
	library := filepath.Join(t.TempDir(), "library")
	h := job(t, map[string]string{
		"_states/jar.py": jar + "\ndef __virtual__():\n    return os.path.exists('" + library + "')\n",
		"a.sls":          "early: {jar.do: [code: ret(name)]}\n" + library + ": {file.touch: [reload_modules: true]}\nlate: {jar.do: [code: ret(name)]}",
	})
	results, _ := h.Call("state.apply", function.Positional("a"))
	for path, want := range map[string]value.Bool{"jar_|-early_|-early_|-do/result": false, "jar_|-late_|-late_|-do/result": true} {
		if got, _ := value.Traverse(results, path, "/"); got != want {
			t.Errorf("%s is not %v in %s", path, want, value.Repr(results))
		}
	}
}

func TestPythonRenderer(t *testing.T) {
	for source, want := range map[string]string{
		"#!py\r\ndef run():\r\n    return {__sls__ + saltenv + grains['os']: 'test.nop'}": "'__id__': 'abaseDebian'",
		"#!py|yaml\ndef run():\n    return 'made: test.nop'":                              "'__id__': 'made'",
		"#!py\ndef run():\n    return {}['k']":                                            "a.sls:3: KeyError: 'k'",
		"#!py\nx = (":                                                                     "a.sls:2: SyntaxError",
		"#!py\nx = 1":                                                                     "a.sls: NameError: the file must define a function run()",
		"#!py|yaml\nrun = dict":                                                           "a.sls: run() must return text",
	} {
		applies(t, source, false, want)
	}
}

func TestAPlanRunsPythonAsADryRunDoes(t *testing.T) {
	h := job(t, map[string]string{
		"_states/jar.py": jar,
		"a.sls":          "#!py\ndef run():\n    return {'x': {'jar.do': [{'code': 'ret(name, None, dry=__opts__[\"test\"])'}]}}",
	})
	expect(t, h.Rehearsal(), "{'dry': True}", "state.test", "a")
}
