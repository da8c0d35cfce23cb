package file_test

import (
	"testing"

	"brine/internal/testhost"
)

func TestDirectoryNeverFollowsLinksBelow(t *testing.T) {
	trial{
		before: "mkdir -p top/sub out; touch top/sub/f out/f; ln -s ../out top/folder; ln -s @/out/f top/file",
		sls:    "s: {file.directory: [name: @/top, dir_mode: 700, file_mode: 600, recurse: [mode], follow_symlinks: True]}",
		drift:  "chmod 666 top/sub/f",
		look:   "stat -c %a top top/sub top/sub/f out out/f", want: "700 700 600 755 644",
	}.check(t)
}

func TestDirectoryDepthAndOwners(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		trial{
			before: "mkdir -p zero one/a/b; touch zero/f one/a/f one/a/b/f out; ln -s ../out one/link",
			sls: `
				zero: {file.directory: [name: @/zero, user: 1, recurse: [user], max_depth: 0]}
				one: {file.directory: [name: @/one, user: 1, recurse: [user], max_depth: 1]}`,
			look: "find . -uid 1 | sort", want: "./one ./one/a ./one/a/f ./one/link ./zero",
		}.check(t)
	})
}

func TestDirectoryChildrenOnlyConverges(t *testing.T) {
	trial{
		before: "mkdir -p top/sub; touch top/f",
		sls:    "s: {file.directory: [name: @/top, mode: 700, recurse: [mode, ignore_files], children_only: True]}",
		look:   "stat -c %a top top/sub top/f", want: "755 700 644",
	}.check(t)
}

func TestCleanSparesNestedRequiredFiles(t *testing.T) {
	trial{
		before: "mkdir -p top/a top/b top/old top/whole top/tree out; touch top/a/stray top/b/x.keep top/old/f top/whole/f top/tree/stray out/f; ln -s ../out top/link",
		sls: `
			made: {file.directory: [name: @/top]}
			nested: {file.managed: [name: @/top/a/deep/f, contents: x, makedirs: True, require: [file: made]]}
			whole: {file.directory: [name: @/top/whole, require_in: [file: clean]]}
			tree: {file.recurse: [name: @/top/tree, source: salt://tree]}
			clean: {file.directory: [name: @/top/, clean: True, exclude_pat: '*.keep', require: [file: nested, file: tree]]}`,
		tree:  map[string]string{"tree/f": ""},
		drift: "touch top/a/deep/stray",
		look:  "find . ! -type d | sort", want: "./out/f ./top/a/deep/f ./top/b/x.keep ./top/tree/f ./top/whole/f",
	}.check(t)
}

func TestDirectoryObstacles(t *testing.T) {
	trial{
		before: "mkdir real; touch forced saved; ln -s real allowed; ln -s real banned",
		sls: `
			forced: {file.directory: [name: @/forced, force: True]}
			saved: {file.directory: [name: @/saved, backupname: @/saved.old]}
			allowed: {file.directory: [name: @/allowed]}
			banned: {file.directory: [name: @/banned, allow_symlink: False, force: True]}`,
		look: "find . -mindepth 1 -printf '%P:%y\n' | sort", want: "allowed:l banned:d forced:d real:d saved.old:f saved:d",
	}.check(t)
	for args, comment := range map[string]string{
		"name: @/f":                            "exists and is a file",
		"name: @/no/parent":                    "No directory to create",
		"name: @/f/below, makedirs: True":      "is not a directory",
		"name: @, recurse: [owner]":            `Types for "recurse"`,
		"name: @, clean: True, max_depth: 1":   "Cannot specify both",
		"name: @/f, backupname: @/f, force: 1": "are the same",
	} {
		trial{before: "touch f", sls: "s: {file.directory: [" + args + "]}", look: listing, want: "./f"}.refuses(t, comment)
	}
}
