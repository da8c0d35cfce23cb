package file_test

import (
	"testing"

	"brine/internal/testhost"
)

func TestForcedCopyConverges(t *testing.T) {
	trial{
		before: "mkdir -p dir/sub tree/stray into; echo new | tee f dir/sub/f; chmod 600 f; ln -s sub dir/link; echo old | tee forced kept tree/sub",
		sls: `
			forced: {file.copy: [name: @/forced, source: @/f, force: True]}
			kept: {file.copy: [name: @/kept, source: @/f]}
			tree: {file.copy: [name: @/tree, source: @/dir, force: True]}
			into: {file.copy: [name: @/into, source: @/f, subdir: True, mode: 640]}`,
		drift: "echo x | tee forced tree/link/f tree/stray",
		look:  "cat forced kept tree/link/f; ls tree; stat -c %a forced into/f", want: "new old new link sub 600 640",
	}.check(t)
}

func TestCopyPreservesOwners(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		trial{
			before: "mkdir dir; touch dir/f; chown 1:2 dir; chown 2:3 dir/f",
			sls: `
				file: {file.copy: [name: @/f, source: @/dir/f, preserve: True]}
				tree: {file.copy: [name: @/tree, source: @/dir, preserve: True]}
				plain: {file.copy: [name: @/plain, source: @/dir]}`,
			look: "stat -c %u:%g f tree tree/f plain/f", want: "2:3 1:2 2:3 0:0",
		}.check(t)
	})
}

func TestRenameAbsentAndTouch(t *testing.T) {
	trial{
		before: "mkdir -p dir tree out; touch f taken out/f timed; ln -s ../out tree/link",
		sls: `
			deep: {file.rename: [name: @/a/f, source: @/f, makedirs: True]}
			forced: {file.rename: [name: @/taken, source: @/dir, force: True]}
			gone: {file.absent: [name: @/tree]}
			times: {file.touch: [names: [@/timed, @/b/new], mtime: 5, makedirs: True]}`,
		drift: "touch timed",
		look:  "stat -c %Y timed b/new; ls -F . a out", want: "5 5 .: a/ b/ out/ taken/ timed a: f out: f",
	}.check(t)
}

func TestForceNeverCostsTheSource(t *testing.T) {
	for _, sls := range []string{
		"file.rename: [name: @/dir, source: @/dir/f, force: True]",
		"file.rename: [name: @/link/f, source: @/dir/f, force: True]",
		"file.copy: [name: @/dir, source: @/link/f, force: True]",
		"file.copy: [name: @/dir/inner, source: @/dir]",
	} {
		trial{before: "mkdir dir; touch dir/f; ln -s dir link", sls: "s: {" + sls + "}", look: "ls dir", want: "f"}.refuses(t, "one holds the other")
	}
}
