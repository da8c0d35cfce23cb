package file_test

import (
	"fmt"
	"testing"

	"brine/internal/value"
	"brine/modules/moduletest"
	"brine/states/statetest"
)

func TestRecurse(t *testing.T) {
	trial{
		before: "mkdir -p top/was-folder/x top/old out; touch top/sub top/mine.bak top/old/f out/f; ln -s ../out/f top/a",
		sls: `s: {file.recurse: [name: @/top, source: [salt://none, salt://tree/], template: jinja, context: {k: 1},
			file_mode: 600, dir_mode: 700, clean: True, exclude_pat: '*.bak', maxdepth: 1]}`,
		tree:  map[string]string{"tree/a": "{{ k }} ", "tree/was-folder": "", "tree/sub/b": "{{ source }}", "tree/sub/too/deep": ""},
		drift: "echo x >top/sub/b; mkdir top/stray",
		look:  "cat top/a top/sub/b out/f; echo; find top -printf '%p:%m\n' | sort",
		want:  "1 salt://tree/sub/b top/a:600 top/mine.bak:644 top/sub/b:600 top/sub:700 top/was-folder:600 top:700",
	}.check(t)
}

func TestRecurseKeepsLinksModesAndEmptyFolders(t *testing.T) {
	c, dir := trial{
		before: "mkdir -p roots/tree/empty roots/tree/d; cd roots/tree; touch d/run skipped; chmod 755 d/run; ln -s d folder; ln -s d/run file",
		sls:    "s: {file.recurse: [name: @/top, source: salt://tree, keep_symlinks: True, include_empty: True, file_mode: keep, exclude_pat: [skip*]]}",
		drift:  "ln -sfn elsewhere top/file",
		look:   "find top -mindepth 1 -printf '%P:%y:%l\n' | sort; stat -c %a top/d/run",
		want:   "d/run:f: d:d: empty:d: file:l:d/run folder:l:d 755",
	}.prepare(t)
	c.Settings = value.MapOf("file_roots", map[string][]string{"base": {dir + "/roots"}})
	moduletest.WriteFiles(t, dir, map[string]string{"roots/site.sls": c.SLS})
	statetest.Check(t, c)
}

func TestRecurseWritesManyFiles(t *testing.T) {
	tree := map[string]string{}
	for i := range 60 {
		tree[fmt.Sprint("tree/", i)] = "x"
	}
	trial{sls: "s: {file.recurse: [name: @/top, source: salt://tree]}", tree: tree, look: "cat top/* | wc -c", want: "60"}.check(t)
}

func TestRecurseRefusals(t *testing.T) {
	for args, comment := range map[string]string{
		"source: salt://tree":                 "is a symlink, which file.recurse does not follow",
		"source: salt://none":                 "does not exist on the salt fileserver",
		"source: /etc":                        "must be a salt:// URI",
		"source: salt://tree, mode: 644":      "'mode' is not allowed",
		"source: salt://bad, template: jinja": "misspelt",
	} {
		trial{
			before: "mkdir top out; ln -s ../out top/sub",
			sls:    "s: {file.recurse: [name: @/top, " + args + "]}",
			tree:   map[string]string{"tree/sub/f": "", "bad/a": "", "bad/b": "{{ misspelt }}"},
			look:   listing, want: "./out ./top ./top/sub",
		}.refuses(t, comment)
	}
}
