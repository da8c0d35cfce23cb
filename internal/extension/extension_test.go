package extension_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"brine/internal/catalog"
	"brine/internal/extension"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
)

// job starts a job that has synced a tree.
func job(t *testing.T, tree map[string]string, settings ...any) *modules.Host {
	t.Helper()
	h := moduletest.NewHost(t, moduletest.Setup{
		Tree: tree, Settings: value.MapOf(settings...), Grains: value.MapOf("os", "Debian"), Pillar: value.MapOf("a", value.MapOf("b", 1)),
	})
	if _, err := h.Which("python3"); err != nil && os.Getenv("BRINE_TEST_ALL") == "" {
		t.Skip(err)
	}
	h.Functions, h.States = catalog.Functions(), catalog.States()
	t.Cleanup(extension.Attach(h))
	if _, err := h.Call("saltutil.sync_all", function.Args{}); err != nil {
		t.Fatal(err)
	}
	return h
}

// expect calls a function, and wants a text in its result or error.
func expect(t *testing.T, h *modules.Host, want, name string, args ...any) {
	t.Helper()
	result, err := h.Call(name, function.Positional(args...))
	if got := fmt.Sprint(value.Repr(result), " ", err); !strings.Contains(got, want) {
		t.Errorf("%s%v gave %s\nwant %s", name, args, got, want)
	}
}

const evaluator = `
import json, os, subprocess, sys, time
import salt.utils
from concurrent.futures import ThreadPoolExecutor

def do(code, x=None):
    return eval(code)
`

func TestWhatPythonSees(t *testing.T) {
	h := job(t, map[string]string{
		"_modules/py.py":  evaluator,
		"_utils/shelf.py": "def count():\n    return __grains__['os']\n\nWIDTH = 3\n",
	})
	h.Process.Env.Set("LATER", "set")
	for code, want := range map[string]string{
		`__grains__["os"], __pillar__.get("z", 2), dict(__pillar__), __opts__["id"], __env__`:   "('Debian', 2, {'a': {'b': 1}}, 'solo', 'base')",
		`__salt__["cmd.run"]("echo a | b")`:                                                     "'a | b'",
		`__salt__["cmd.retcode"]("false"), __salt__.test.ping(), "x.y" in __salt__`:             "(1, True, False)",
		`__salt__["py.do"]("x(2)", lambda n: n * 2)`:                                            "4 <nil>",
		`__salt__["file.read"]("/no/such/file")`:                                                "/no/such/file",
		`__salt__["test.pnig"]`:                                                                 "Did you mean test.ping",
		`__states__["test.nop"]("x")`:                                                           "only a state can call a state",
		`__utils__["shelf.count"](), __utils__["data.is_true"]("1"), __import__("shelf").WIDTH`: "('Debian', True, 3)",
		`__context__.update(retcode=3) or "failed"`:                                             "'failed' exit status 3",
		`print("{", flush=True) or os.system("echo {; cat") or sys.stdin.read()`:                "'' <nil>",
		`os.environ["LATER"], "" in sys.path`:                                                   "('set', False)",
		`list(ThreadPoolExecutor(4).map(__salt__["test.echo"], "abcdefgh"))[-2:]`:               "['g', 'h']",
		`{1}, range(2), __import__("datetime").date(2020, 1, 2)`:                                "([1], [0, 1], '2020-01-02')",
		`object()`: "a value of type object cannot leave Python",
		`exec("from salt._compat import ipaddress; raise salt.exceptions.SaltCloudConfigError(ipaddress.ip_address(1))")`: "0.0.0.1",
		`1 / 0`:                                 "_modules/py.py:7: ZeroDivisionError: division by zero\n    return eval(code)",
		`sys.exit(4)`:                           "_modules/py.py:7: SystemExit: 4",
		`__import__("salt.client")`:             "Brine does not supply salt.client",
		`salt.utils.files.shred`:                "Brine does not supply salt.utils.files.shred",
		`exec("from salt.utils.path import x")`: "Brine does not supply this: cannot import name 'x'",
		`exec("raise salt.exceptions.CommandExecutionError('no wine')")`: "None no wine",

		`salt.utils.path.which("sh")[-3:], salt.utils.path.which_bin(["no-such"]), salt.utils.path.join("/a", "/b")`: "('/sh', None, '/a/b')",
		`salt.utils.yaml.safe_load("a: [1]"), salt.utils.yaml.safe_dump({"a": [1]}, default_flow_style=False)`:       `({'a': [1]}, 'a:\n- 1\n')`,
		`salt.utils.dictupdate.update({"a": {"b": [1]}}, {"a": {"b": [2]}}, merge_lists=True)`:                       "{'a': {'b': [1, 2]}}",
		`salt.utils.dictupdate.merge({"a": 1}, {"b": 2}), salt.utils.json.dumps("é")`:                                `({'a': 1, 'b': 2}, '"é"')`,
		`salt.utils.data.compare_dicts({"a": 1, "b": 1}, {"b": 1}), salt.utils.data.decode([b"x"])`:                  "({'a': {'old': 1, 'new': ''}}, ['x'])",
		`salt.utils.data.traverse_dict_and_list({"a": [5, {"b": 6}]}, "a:b")`:                                        "6 <nil>",
		`salt.utils.versions.compare("1.10", ">", "1.9"), salt.utils.platform.is_windows()`:                          "(True, False)",
		`salt.utils.args.clean_kwargs(a=1, __pub=2), salt.utils.stringutils.to_num("1.5")`:                           "({'a': 1}, 1.5)",
		`salt.utils.files.fopen(os.devnull).encoding, salt.modules.cmdmod._run_quiet("echo hi")`:                     "('utf-8', 'hi')",
		`salt.utils.decorators.path.which("no-such")(len)("")`:                                                       "no-such is not installed",
		`salt.utils.decorators.depends("json")(do) is do, salt.utils.decorators.depends("yaml")(do)`:                 "(True, None)",
		`[m.__name__ for m in (salt.utils.http, salt.utils.odict, salt.utils.itertools, salt.utils.functools)][0]`:   "'salt.utils.http'",
	} {
		expect(t, h, want, "py.do", code)
	}
}

func TestValuesKeepTheirTypesAndOrder(t *testing.T) {
	h := job(t, map[string]string{"_modules/py.py": evaluator})
	const literal = `{'z': 1.0, 2: b'\xff', (1, None): [True, 1000000000000000000000], 'a': {'$bytes': 'é'}}`
	sent, err := h.Call("py.do", function.Positional(literal))
	if value.Repr(sent) != literal || err != nil {
		t.Errorf("got %s, %v", value.Repr(sent), err)
	}
	expect(t, h, "True", "py.do", "repr(x) == repr("+literal+")", sent)
	expect(t, h, "True", "py.do", "x == '\\udcff' and __salt__['test.echo'](x) == x", "\xff")
}

func TestACrashOrAHangFailsOneCall(t *testing.T) {
	h := job(t, map[string]string{"_modules/py.py": evaluator})
	expect(t, h, "Python failed with exit status 3: last words", "py.do", `print("last words", flush=True) or os._exit(3)`)
	expect(t, h, "ended by signal 9", "py.do", `os.kill(os.getpid(), 9)`)
	expect(t, h, "2 <nil>", "py.do", "2")
	impatient := *h
	impatient.Config = h.Config.With("extension_timeout", 0.1)
	expect(t, &impatient, "gave no answer in 0.1 seconds", "py.do", "time.sleep(600)")
	expect(t, h, "3 <nil>", "py.do", "3")
}

func TestOneChildServesAJobAndEndsWithIt(t *testing.T) {
	var pid value.Value
	t.Run("job", func(t *testing.T) {
		h := job(t, map[string]string{"_modules/py.py": evaluator, "a.sls": "#!py\nimport os\nrun = os.getpid\n"})
		pid, _ = h.Call("py.do", function.Positional(`__context__.setdefault("pid", os.getpid())`))
		expect(t, h, "True", "py.do", `__context__["pid"] == os.getpid() == __salt__["slsutil.renderer"]("salt://a.sls")`)
		if h.Pure() {
			t.Error("the job counts as pure")
		}
	})
	if _, err := os.Stat("/proc/" + value.Str(pid)); err == nil {
		t.Error("the child has outlived its job")
	}
}

func TestPythonStartsOnlyForItsOwnFunctions(t *testing.T) {
	h := job(t, map[string]string{"_modules/py.py": evaluator, "_modules/mine.py": "__virtualname__ = 'pkg'"}, "extension_python", "no-such-python")
	expect(t, h, "True <nil>", "test.ping")
	expect(t, h, "this code needs Python", "py.do", "1")
	for name, want := range map[string]bool{"test.ping": false, "py.do": true, "pkg.version": true, "computed.name": true} {
		if got := extension.MayDefine(h.Config, catalog.Functions(), name); got != want {
			t.Errorf("MayDefine(%s) is %v", name, got)
		}
	}
}

func TestLoading(t *testing.T) {
	h := job(t, map[string]string{
		"_modules/over.py": "def __virtual__():\n    return __salt__['test.ping']() and 'no.ne' not in __salt__ and 'test'\ndef echo(text):\n    return text * 2\n",
		"_modules/made.py": "from os.path import join\nNAME = 'com' + 'puted'\n__func_alias__ = {'list_': 'list'}\n__opts__ = {'size': 4}\n" +
			"__virtual__ = lambda: NAME\ndef list_(a, b=1, *args, c=None):\n    'Lists.'\n    return a, b, args, c, __opts__['size']\n",
		"_modules/away.py":         "def __virtual__():\n    return False, 'not here'\n",
		"_modules/broken.py":       "\ufeffx = 1\r\ndef f(:\r\n",
		"_modules/box/__init__.py": "from . import part\ndef f():\n    return part.X\n",
		"_modules/box/part.py":     "X = 5",
	})
	expect(t, h, "'aa'", "test.echo", "a")
	expect(t, h, "True", "test.ping")
	expect(t, h, "(1, 2, (3,), None, 4)", "computed.list", 1, 2, 3)
	expect(t, h, "needs the argument a", "computed.list")
	expect(t, h, "['computed.list']", "sys.list_functions", "computed")
	expect(t, h, "{'computed.list': 'Lists.'}", "sys.doc", "computed")
	expect(t, h, "_modules/made.py calls itself computed", "made.list")
	expect(t, h, "_modules/away.py: __virtual__ returned False: not here", "away.f")
	expect(t, h, "_modules/broken.py:2: SyntaxError", "broken.f")
	expect(t, h, "5 <nil>", "box.f")
	if _, err := h.Call("computed.list", function.Keywords("a", 1, "tset", true)); !strings.Contains(fmt.Sprint(err), "has no argument tset") {
		t.Errorf("an unknown keyword gave %v", err)
	}
}

func TestSyncLists(t *testing.T) {
	h := job(t, map[string]string{"_modules/a.py": "", "_modules/b.py": "", "_renderers/r.py": ""}, "extmod_blacklist", value.MapOf("modules", []string{"b"}))
	expect(t, h, "'modules': ['a']", "saltutil.list_extmods")
	expect(t, h, "['modules.b']", "saltutil.sync_modules", "base", true, "b", "c")
	expect(t, h, "'modules': ['b']", "saltutil.list_extmods")
	expect(t, h, "Brine does not run the code in _renderers", "saltutil.sync_renderers")
}
