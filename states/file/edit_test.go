package file_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/states/statetest"
)

func TestEditsOfOneFileBuildOnEachOther(t *testing.T) {
	changes := trial{
		before: `printf '\357\273\277Port 22\r\n  listen 80\r\nswap on\r\n#debug\r\ncaf\351' >f; chmod 640 f; cp f original; ln -s f link`,
		sls: `
		replace: {file.replace: [name: @/link, pattern: '^port .*', repl: Port 2, flags: [I, M], backup: .old]}
		line: {file.line: [name: @/f, mode: ensure, after: listen, content: gzip]}
		comment: {file.comment: [name: @/f, regex: ^swap, backup: False]}
		uncomment: {file.uncomment: [name: @/f, regex: ^debug, backup: False]}
		keyvalue: {file.keyvalue: [name: @/f, key_values: {Port: 2, Dns: 'no'}, separator: ' ', append_if_not_found: True]}
		prepend: {file.prepend: [name: @/f, text: top, header: True]}
		append: {file.append: [name: @/f, sources: ['salt://end'], context: {word: end}]}`,
		tree:  map[string]string{"end": "{{ word }}\n"},
		drift: "cp original f",
		look:  "cat -A f; stat -c %a f f.old; cmp f.old original; ls",
		want:  "M-oM-;M-?top^M$ Port 2^M$ listen 80^M$ gzip^M$ #swap on^M$ debug^M$ cafM-i^M$ Dns no^M$ end^M$ 640 640 f f.old link original",
	}.check(t)
	expect(t, changes["keyvalue"], `{'diff': '- <EOF>\n+ Dns no\n+ <EOF>\n'}`)
}

func TestEditsOfAPendingFile(t *testing.T) {
	changes := trial{
		sls: `new: {file.append: [name: @/a/f, text: [two], makedirs: True]}
		edit: {file.replace: [name: @/a/f, pattern: '^one.*', repl: one, prepend_if_not_found: True, backup: False, show_changes: False]}
		same: {file.line: [name: @/a/f, mode: replace, content: two]}
		made: {file.line: [name: @/g, mode: insert, location: end, content: x, create: True, file_mode: 640]}
		tolerated: {file.replace: [name: @/none, pattern: a, repl: b, ignore_if_missing: True]}`,
		look: "cat a/f g; stat -c %a g", want: "one two x 640",
	}.check(t)
	expect(t, changes["new"], `{'diff': '--- \n\n+++ \n\n@@ -0,0 +1 @@\n\n+two'}`)
	expect(t, changes["edit"], `{'diff': True}`)
}

func TestBlocksTakeTheirOwnAccumulators(t *testing.T) {
	trial{
		before: "echo mine >f",
		sls: `{% for id in ['a', 'b'] %}
		{{ id }}: {file.blockreplace: [name: @/f, marker_start: '<{{ id }}>', marker_end: '</{{ id }}>', content: fixed, append_if_not_found: True]}
		for-{{ id }}: {file.accumulated: [filename: @/f, text: '{{ id }}1', require_in: [file: {{ id }}]]}
		{% endfor %}`,
		drift: "sed -i s/fixed/broken/ f",
		look:  "cat f", want: "mine <a> fixed a1 </a> <b> fixed b1 </b>",
	}.check(t)
}

func TestEditRefusals(t *testing.T) {
	for comment, state := range map[string]string{
		"file not found":         "file.replace: [name: @/none, pattern: a, repl: b]",
		"binary file":            "file.replace: [name: @/binary, pattern: a, repl: b]",
		"not a regular file":     "file.append: [name: @/pipe, text: a]",
		"not an absolute path":   "file.line: [name: f, mode: delete, match: a]",
		"No text found":          "file.append: [name: @/f]",
		"makedirs":               "file.prepend: [name: @/no/f, text: a]",
		"Markers were not found": "file.blockreplace: [name: @/f]",
		"z: Pattern not found":   "file.comment: [name: @/f, regex: ^z]",
		"^z: Pattern not found":  "file.uncomment: [name: @/f, regex: ^z]",
		"unable to open":         "file.keyvalue: [name: @/none, key: a, value: b]",
	} {
		trial{before: `echo a >f; printf 'a\0' >binary; mkfifo pipe`, sls: "x: {" + state + "}", look: "cat f; ls", want: "a binary f pipe"}.refuses(t, comment)
	}
}

func TestPatch(t *testing.T) {
	testhost.Need(t, "patch")
	tree := map[string]string{"fix": "--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n one\n-two\n+{{ 1 + 1 }}\n"}
	trial{
		before: `mkdir d; printf 'one\ntwo\n' >d/f`, tree: tree,
		sls: `@/new: {file.managed: [contents: [one, two], replace: False]}
		file: {file.patch: [name: @/new, source: 'salt://fix', template: jinja]}
		folder: {file.patch: [name: @/d, source: 'salt://fix', template: jinja, strip: 1]}`,
		look: "cat new d/*", want: "one 2 one 2",
	}.check(t)
	misfit := trial{before: "echo x >f", tree: tree, sls: "@/f: {file.patch: [source: 'salt://fix']}", look: "cat *", want: "x"}
	misfit.refuses(t, "would not apply cleanly")

	misfit.sls, misfit.look, misfit.want = "@/f: {file.patch: [source: 'salt://fix', reject_file: @/rejects]}", "cat f; grep -c two rejects", "x 1"
	c, _ := misfit.prepare(t)
	if dry, applied := statetest.DryRun(t, c)[0], statetest.Apply(t, c)[0]; !dry.Failed || !applied.Failed {
		t.Errorf("got %s and %s; want failures", dry, applied)
	}
	c.Verify(t)
}
