package adopt_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"brine/internal/adopt"
	"brine/internal/catalog"
	"brine/internal/function"
	"brine/internal/plan"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newHost(t *testing.T, s moduletest.Setup) *modules.Host {
	s.Grains = value.MapOf("os_family", "Debian", "kernel", "Linux", "osarch", runtime.GOARCH)
	h := moduletest.NewHost(t, s)
	h.Functions, h.States = catalog.Functions(), catalog.States()
	return h
}

// imported returns the files of an import as site.sls.
func imported(t *testing.T, kind string, names ...string) map[string]string {
	t.Helper()
	wanted := must(adopt.New("solo", kind, names, "site"))
	answer := must(newHost(t, moduletest.Setup{}).Call(adopt.Function, function.Keywords("kind", kind, "names", names)))
	tree := map[string]string{}
	for _, file := range wanted.Draft(must(wanted.Read(answer))).Files {
		tree[file.Path] = string(file.Content)
	}
	return tree
}

func mustHold(t *testing.T, s moduletest.Setup) {
	t.Helper()
	report := must(plan.Read(must(newHost(t, s).Call("state.plan", function.Positional("site")))))
	if len(report.Steps)+len(report.Warnings) > 0 || report.Unchanged == 0 {
		t.Errorf("%s\n%s", value.Repr(value.Of(report)), s.Tree["site.sls"])
	}
}

func TestFilesOfAnyNameAndContentComeBack(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "top")
	files := map[string]string{
		"{{ a }}/{% b": "{{ c }}", "binary": "\x00\xff", "crlf": "a\r\nb", "empty": "", "line\nbreak": "a", "é: #": "a",
		"a?saltenv=b": "a", "init.sls": "a", ".git/config": "a", "%2Egit": "b", strings.Repeat("long/", 250) + "a": "a",
	}
	moduletest.WriteFiles(t, dir, files)
	if err := os.Symlink("{# nowhere", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	tree := imported(t, "file", dir, dir+"/binary")
	for path := range tree {
		if path != "site.sls" && strings.HasSuffix(path, ".sls") || strings.Contains(path, "/.git") {
			t.Errorf("the tree has gained %s", path)
		}
	}
	mustHold(t, moduletest.Setup{Tree: tree})
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	must(newHost(t, moduletest.Setup{Tree: tree}).Call("state.apply", function.Positional("site")))
	for name, want := range files {
		if got := string(must(os.ReadFile(filepath.Join(dir, name)))); got != want {
			t.Errorf("%q holds %q", name, got)
		}
	}
}

func TestSecretFilesBecomePillarReferences(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{
		"id":    "-----BEGIN OPENSSH PRIVATE KEY-----\nSECRET\n-----END OPENSSH PRIVATE KEY-----\n",
		"users": "lena:$6$salt$SECRETSECRETSECRETSECRET", "store.p12": "SECRET\n",
	}
	moduletest.WriteFiles(t, dir, files)
	tree := imported(t, "file", dir)
	if len(tree) != 1 || strings.Contains(tree["site.sls"], "SECRET") {
		t.Errorf("the tree is %q", tree)
	}
	mustHold(t, moduletest.Setup{Tree: tree})
	secrets := value.NewMap(0)
	for name, content := range files {
		secrets.Set(filepath.Join(dir, name), value.String(content))
	}
	filled := moduletest.Setup{Tree: tree, Pillar: value.MapOf("imported", value.MapOf("secret_files", secrets))}
	mustHold(t, filled)
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	must(newHost(t, filled).Call("state.apply", function.Positional("site")))
	if got := string(must(os.ReadFile(filepath.Join(dir, "users")))); got != files["users"] {
		t.Errorf("restored as %q", got)
	}
}

func TestWhatThisHostHasHoldsOnceImported(t *testing.T) {
	for kind, names := range map[string][]string{"user": {"root", "nobody"}, "group": {"root"}, "sysctl": {"vm.swappiness", "kernel.printk"}, "pkg": {"dpkg"}} {
		t.Run(kind, func(t *testing.T) {
			if _, err := os.Stat("/var/lib/dpkg/status"); kind == "pkg" && err != nil {
				t.Skip("needs dpkg")
			}
			mustHold(t, moduletest.Setup{Tree: imported(t, kind, names...)})
		})
	}
}

func TestAnyTextComesThroughJinjaAndYAML(t *testing.T) {
	wanted := must(adopt.New("solo", "user", []string{"lena"}, "site"))
	h := newHost(t, moduletest.Setup{})
	pieces := rapid.SampledFrom(append(strings.Split("{%#}\"'\\\n\r\t :-01.eé\u0085\u2028\ufeff\x00\x7f/_=", ""), "yes", "null", "None", "{{", "16:10"))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "text"), "")
		draft := wanted.Draft(adopt.Description{Items: []adopt.Item{{Function: "user.present", Name: "lena", Args: value.MapOf("other", text)}}})
		data := must(h.Call("slsutil.renderer", function.Keywords("string", string(draft.Files[0].Content))))
		if got, _ := value.Traverse(data, "user-lena|user.present|other", "|"); got != value.String(text) {
			t.Fatalf("%s gives %s", draft.Files[0].Content, value.Repr(data))
		}
	})
}

func TestAMinionGetsNothingElseIntoTheTree(t *testing.T) {
	wanted := must(adopt.New("solo", "file", []string{"/etc/app"}, "site"))
	file := func(name string, args ...any) adopt.Item {
		return adopt.Item{Function: "file.managed", Name: name, Args: value.MapOf(args...)}
	}
	for _, item := range []adopt.Item{
		file("/etc/app/../../x"), file("/etc/application"), file("etc/app"), {Function: "cmd.run", Name: "/etc/app"},
		file("/etc/app", "unless", "true"), file("/etc/app", "user", "__slot__:salt:test.ping()"), file("/etc/app", "user", value.MapOf("a", 1)),
	} {
		if _, err := wanted.Read(value.Of(adopt.Description{Items: []adopt.Item{item}})); err == nil {
			t.Errorf("%s was taken", value.Repr(value.Of(item)))
		}
	}
	if _, err := wanted.Read(value.Bool(true)); err == nil {
		t.Error("True was taken")
	}
}
