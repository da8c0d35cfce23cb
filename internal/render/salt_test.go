package render_test

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"brine/internal/json"
	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/defaults"
	"brine/modules/hashutil"
	"brine/modules/log"
	"brine/modules/moduletest"
	"brine/modules/random"
	"brine/modules/slsutil"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC
	m.Run()
}

func newHost(t testing.TB, setup moduletest.Setup) *modules.Host {
	setup.Functions = append(setup.Functions, slsutil.Functions(), defaults.Functions(), log.Functions(), hashutil.Functions(), random.Functions())
	setup.Grains = value.MapOf("id", "solo")
	return moduletest.NewHost(t, setup)
}

func template(file, content string) render.Template {
	return render.Template{Text: source.Text{File: file, Content: content}, Env: "base"}
}

func renderText(h *modules.Host, content string) (string, error) {
	return h.Renderer().Text("jinja", template("app/conf", content))
}

func expectText(t *testing.T, h *modules.Host, content, want string) {
	t.Helper()
	if got, err := renderText(h, content); err != nil || got != want {
		t.Errorf("%s\n got %q (%v)\nwant %q", content, got, err, want)
	}
}

func expectError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q: %v", part, err)
		}
	}
}

// In these files each template is followed by what Salt 3006.0 made of it, as JSON, or by "error".
func TestTemplatesAgreeWithSalt(t *testing.T) {
	h := newHost(t, moduletest.Setup{Tree: map[string]string{"app/defaults.yaml": "db: {port: 5432}\n", "app/sub/defaults.json": `{"a": 1}`}})
	for _, file := range []string{"filters.txt", "functions.txt"} {
		content, err := os.ReadFile(filepath.Join("testdata", file))
		if err != nil {
			t.Fatal(err)
		}
		for pair := range slices.Chunk(strings.Split(strings.TrimSpace(string(content)), "\n"), 2) {
			if strings.TrimSpace(pair[1]) == "error" {
				if got, err := renderText(h, pair[0]); err == nil || strings.Contains(err.Error(), "crashed") {
					t.Errorf("%s gave %q (%v), want an error", pair[0], got, err)
				}
				continue
			}
			want, err := json.Load(source.Text{Content: pair[1]})
			if err != nil {
				t.Fatal(err)
			}
			expectText(t, h, pair[0], value.Str(want))
		}
	}
}

func TestAnUndefinedArgumentNeverReachesAFunctionThatWrites(t *testing.T) {
	target := filepath.Join(t.TempDir(), "out")
	_, err := renderText(newHost(t, moduletest.Setup{}), "{{ salt.hashutil.base64_decodefile(pasword, '"+target+"') }}")
	expectError(t, err, "app/conf:1", "pasword")
	if _, err := os.Stat(target); err == nil {
		t.Error("the file was written")
	}
}

func TestAMapThatHoldsTemplateValuesIsMergedInPlace(t *testing.T) {
	expectText(t, newHost(t, moduletest.Setup{}),
		"{% set m = {'a': 1 | json, 'b': {}.keys()} %}{% do salt.defaults.merge(m, {'c': 2}) %}{{ m }}", "{'a': '1', 'b': [], 'c': 2}")
}

func TestLoadedYAMLIsNeverShared(t *testing.T) {
	h := newHost(t, moduletest.Setup{Tree: map[string]string{"d.yaml": "a: &l [1]\nb: *l\n"}})
	for range 2 {
		expectText(t, h, "{% import_yaml 'd.yaml' as d %}{% do d.a.append(2) %}{{ d }}", "{'a': [1, 2], 'b': [1]}")
	}
}

func TestMisspeltNamesGetAGuess(t *testing.T) {
	h := newHost(t, moduletest.Setup{})
	for content, guess := range map[string]string{
		"{{ salt['slsutil.marge']({}, {}) }}":              "slsutil.merge",
		"{{ salt.slsutil.marge({}, {}) }}":                 "merge",
		"{{ salt.slsutl.merge({}, {}) }}":                  "slsutil",
		"{{ pilar.x }}":                                    "pillar",
		"{{ 'a' | regex_replace('a', 'b', multline=1) }}":  "multiline",
		"{% set name = 1 %}{{ nmae | regex_search('a') }}": "name",
	} {
		_, err := renderText(h, content)
		expectError(t, err, "app/conf:1", "did you mean", guess)
	}
}

func TestOnlyWhatReadsTheWorldIsImpure(t *testing.T) {
	for content, pure := range map[string]bool{
		"{{ salt.random.seed(5) }} {{ [1, 2] | random_shuffle('s') }} {{ 0 | strftime }} {{ 'a' | md5 }}": true,
		"{{ none | strftime }}":            false,
		"{{ [1, 2] | random_shuffle }}":    false,
		"{{ [1, 2] | random }}":            false,
		"{{ 8 | random_str }}":             false,
		"{{ '/etc/hosts' | is_empty }}":    false,
		"{{ salt.random.get_str() }}":      false,
		"{{ [8] | map('rand_str')|list }}": false,
	} {
		h := newHost(t, moduletest.Setup{})
		if _, err := renderText(h, content); err != nil || h.Pure() != pure {
			t.Errorf("%s: pure is %v (%v)", content, h.Pure(), err)
		}
	}
}

func TestFiltersThatLookAtFiles(t *testing.T) {
	dir := t.TempDir()
	moduletest.WriteFiles(t, dir, map[string]string{"empty": "", "sub/binary": "a\x00b", "text": "plain\n"})
	expectText(t, newHost(t, moduletest.Setup{}),
		"{% for f in '"+dir+"' | list_files %}{{ f.split('/') | last if not loop.first }}:"+
			"{{ f | is_text_file | int }}{{ f | is_bin_file | int }}{{ (f | is_empty and f | is_text_file) | int }} {% endfor %}",
		":000 empty:101 sub:000 binary:010 text:100 ")
}

func TestFilesAreEncodedAndHashed(t *testing.T) {
	expectText(t, newHost(t, moduletest.Setup{}),
		"{% set f = '"+t.TempDir()+"/f' %}{{ salt.hashutil.base64_decodefile('/wA=', f) }} "+
			"{{ salt.hashutil.base64_encodefile(f) }}{{ salt.hashutil.digest_file(f) == '/wA=' | base64_decode | md5 }}",
		"True /wA=\nTrue")
}

func TestDNSCheckGivesAnAddress(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	expectText(t, newHost(t, moduletest.Setup{}), "{{ '127.0.0.1' | dns_check("+port+") }}", "127.0.0.1")
}

func TestRenderingAFileThatTheHostLacksGivesNothing(t *testing.T) {
	expectText(t, newHost(t, moduletest.Setup{}), "{{ salt.slsutil.renderer('"+t.TempDir()+"/roster') }}", "{}")
}

func TestRunawayFiltersAreRefused(t *testing.T) {
	h := newHost(t, moduletest.Setup{Tree: map[string]string{"self.sls": "{{ salt.slsutil.renderer('salt://self.sls') }}"}})
	for content, want := range map[string]string{
		"{{ range(30) | permutations }}":                                            "more than",
		"{{ range(60) | combinations(61) }}":                                        "more than",
		"{% for i in range(999) %}{% do range(60) | combinations(4) %}{% endfor %}": "steps",
		"{{ '::/0' | network_hosts }}":                                              "too many",
		"{{ (10 ** 12) | random_str }}":                                             "length",
		"{% set l = [] %}{% do l.append(l) %}{{ l | flatten }}":                     "contains itself",
		"{% set l = [] %}{% do l.append(l) %}{{ l | unique }}":                      "contains itself",
		"{% set l = [] %}{% do l.append(l) %}{{ {'a': l} | xml }}":                  "contains itself",
		"{% set l = [] %}{% do l.append(l) %}{{ show_full_context() }}":             "contains itself",
		"{{ salt.slsutil.renderer('salt://self.sls') }}":                            "render itself",
	} {
		_, err := renderText(h, content)
		expectError(t, err, want)
	}
}
