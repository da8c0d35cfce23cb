package file_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/states/statetest"
)

func TestManagedMendsDriftThatKeepsSizeAndTime(t *testing.T) {
	changes := trial{
		sls: `
			small: {file.managed: [name: @/a/b/small, source: [salt://none, salt://small], mode: 640, makedirs: True]}
			large: {file.managed: [name: @/large, source: salt://large]}`,
		tree:  map[string]string{"small": "one\n", "large": strings.Repeat("x", 1<<20)},
		drift: "for f in a/b/small large; do touch -r $f stamp; printf y | dd of=$f conv=notrunc status=none; touch -r stamp $f; done",
		look:  "stat -c %a a a/b/small; cat a/b/small; head -c 1 large",
		want:  "750 640 one x",
	}.check(t)
	expect(t, changes["small"], "{'diff': 'New file', 'mode': '0640'}")
}

func TestManagedContents(t *testing.T) {
	changes := trial{
		before: "echo old | tee list hidden kept real >/dev/null; ln -s real link; ln -s real replaced",
		sls: `
			list: {file.managed: [name: @/list, contents: [old, 2]]}
			hidden: {file.managed: [name: @/hidden, contents_pillar: 'a/b', contents_delimiter: /, contents_newline: False, show_changes: False]}
			kept: {file.managed: [name: @/kept, contents: new, replace: False, mode: 600]}
			never: {file.managed: [name: @/never, contents: new, create: False]}
			link: {file.managed: [name: @/link, contents: through]}
			replaced: {file.managed: [name: @/replaced, contents: own, follow_symlinks: False]}
			latin: {file.managed: [name: @/latin, contents: é世, encoding: latin-1, encoding_errors: replace]}
			masked: {file.managed: [name: @/masked, umask: '027']}`,
		pillar: value.MapOf("a", value.MapOf("b", "x\r\n")),
		look:   "cat list hidden kept real replaced; od -An -tx1 latin; stat -c %a kept masked; ls never 2>/dev/null || true",
		want:   "old 2 xold through own e9 3f 0a 600 640",
	}.check(t)
	expect(t, changes["list"], `{'diff': '--- \n+++ \n@@ -1 +1,2 @@\n old\n+2\n'}`)
	expect(t, changes["hidden"], "{'diff': '<show_changes=False>'}")
}

func TestManagedTemplateWithAccumulators(t *testing.T) {
	trial{
		sls: `
			f: {file.managed: [name: @/f, source: salt://t, template: jinja, mode: 600, extra: e, defaults: {a: 1, b: 1}, context: {b: 2}]}
			one: {file.accumulated: [name: n, filename: @/f, text: [x, z], require_in: [file: f]]}
			two: {file.accumulated: [name: n, filename: @/f, text: x, require_in: [file: f]]}`,
		tree: map[string]string{"t": "{{ source }} {{ mode }} {{ extra }} {{ a }} {{ b }} {{ accumulator.n | join }}"},
		look: "cat f", want: "salt://t 0600 e 1 2 xz",
	}.check(t)
}

func TestManagedRefusals(t *testing.T) {
	for args, comment := range map[string]string{
		"name: @/no/parent, contents: x":                   "Parent directory not present",
		"name: @/f, contents: x, user: no-such-user":       "User no-such-user is not available",
		"name: @/f, contents: x, source: salt://a":         "cannot be used in combination",
		"name: @/f, source: salt://none":                   "not found in saltenv 'base'",
		"name: @/f, source: /etc/passwd, source_hash: abc": "format is invalid",
		"name: @/f, contents_pillar: none":                 "Pillar none does not exist",
		"name: @/f, contents: '', allow_empty: False":      "would result in empty contents",
		"name: @/f, contents: 世, encoding: ascii":          "cannot encode",
		"name: @/f, mode: 888":                             "octal mode",
		"name: @/f, selinux: {setype: t}":                  "does not support",
		"name: @, contents: x":                             "is a directory",
		"name: @/loop, contents: x":                        "too many levels of symbolic links",
		"name: relative, contents: x":                      "not an absolute path",
	} {
		trial{before: "echo old >f; ln -s loop loop", sls: "s: {file.managed: [" + args + "]}", look: "ls -A; cat f", want: "f loop old"}.refuses(t, comment)
	}
}

func TestFailedCheckLeavesAndReportsNothing(t *testing.T) {
	c, _ := trial{
		before: "mkdir tmp",
		sls: `
			bad: {file.managed: [name: @/a/bad, contents: x, makedirs: True, check_cmd: grep -q valid]}
			good: {file.managed: [name: @/good, contents: x, tmp_dir: @/tmp, tmp_ext: .c, check_cmd: "sh -c 'case $0 in @/tmp/*.c) grep x $0;; *) false;; esac'"]}`,
		look: listing, want: "./good ./tmp",
	}.prepare(t)
	if r := statetest.Apply(t, c).Of(t, "bad"); !r.Failed || r.Changed() || r.Comment != "check_cmd execution failed" {
		t.Errorf("got %v", r)
	}
	c.Verify(t)
}

func TestMisspeltArgumentWarns(t *testing.T) {
	c, _ := trial{sls: "s: {file.managed: [name: @/f, contnets: x]}"}.prepare(t)
	if warnings := strings.Join(statetest.DryRun(t, c)[0].Warnings, ""); !strings.Contains(warnings, "contents") {
		t.Errorf("got %q", warnings)
	}
}

func TestMatchingTargetIsNotDownloaded(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was asked") }))
	defer server.Close()
	trial{
		before: "touch f",
		sls:    "s: {file.managed: [name: @/f, mode: 600, source: '" + server.URL + "', source_hash: d41d8cd98f00b204e9800998ecf8427e]}",
		look:   "stat -c %a f", want: "600",
	}.check(t)
}

func TestDryRunSeesEarlierStates(t *testing.T) {
	trial{
		before: "mkdir gone; echo same >gone/f",
		sls: `
			dir: {file.directory: [name: @/release]}
			link: {file.symlink: [name: @/current, target: release]}
			first: {file.managed: [name: @/current/f, contents: x]}
			same: {file.managed: [name: @/release/f, contents: x]}
			local: {file.managed: [name: @/copy, source: @/release/f]}
			moved: {file.copy: [name: @/twin, source: @/copy]}
			there: {file.exists: [name: @/twin]}
			gone: {file.absent: [name: @/gone]}
			not-there: {file.missing: [name: @/gone/f]}`,
		look: "cat twin", want: "x",
	}.check(t)
}

func TestManagedOwners(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		changes := trial{
			before: "echo old >kept; chown 1:2 kept; chmod 2750 kept",
			sls: `
				crew: {group.present: [gid: 4242]}
				new: {file.managed: [name: @/a/new, contents: x, user: 1, group: crew, mode: 4750, makedirs: True]}
				kept: {file.managed: [name: @/kept, contents: new]}`,
			drift: "chown 0:0 a/new",
			look:  "stat -c '%u:%g %a' a a/new kept", want: "1:4242 750 1:4242 4750 1:2 2750",
		}.check(t)
		expect(t, changes["new"], "{'diff': 'New file', 'user': 1, 'group': 'crew', 'mode': '4750'}")
	})
}

func TestManagedAttrs(t *testing.T) {
	testhost.Need(t, "chattr", "lsattr")
	if dir := t.TempDir(); testhost.Shell(t, "chattr +d "+dir+" 2>&1 || true") != "" {
		t.Skip("the temporary folder takes no attributes")
	}
	trial{
		sls:   "s: {file.managed: [name: @/f, contents: x, attrs: d]}",
		drift: "echo y >f; chattr +A f",
		look:  "lsattr f | tr -cd dA", want: "d",
	}.check(t)
}

func TestSerialize(t *testing.T) {
	changes := trial{
		before: `echo '{"a": 1, "b": {"c": 2}}' >merged; printf 'day = 2020-01-02\n' >toml`,
		sls: `
			yaml: {file.serialize: [name: @/yaml, dataset_pillar: data]}
			merged: {file.serialize: [name: @/merged, serializer: json, serializer_opts: [indent: null], merge_if_exists: True, dataset: {b: {c: 3}}]}
			toml: {file.serialize: [name: @/toml, formatter: toml, merge_if_exists: True, dataset: {k: v}]}`,
		pillar: value.MapOf("data", value.MapOf("z", []int{1}, "a", "1.10")),
		drift:  "echo >yaml",
		look:   "cat yaml merged toml", want: `a: '1.10' z: - 1 {"a": 1,"b": {"c": 3}} day = 2020-01-02 k = "v"`,
	}.check(t)
	expect(t, changes["merged"], "{'diff': {'b': {'c': {'new': 3, 'old': 2}}}}")
	trial{before: "echo '{' >f", sls: "s: {file.serialize: [name: @/f, serializer: json, merge_if_exists: True, dataset: {a: 1}]}", look: "cat f", want: "{"}.
		refuses(t, "Failed to deserialize existing data")
}
