package file_test

import "testing"

func TestSymlink(t *testing.T) {
	trial{
		before: "mkdir -p forced/x; echo x | tee saved swapped; ln -s old repointed",
		sls: `
			repointed: {file.symlink: [name: @/repointed, target: new]}
			forced: {file.symlink: [name: @/forced, target: new, force: True]}
			swapped: {file.symlink: [name: @/swapped, target: new, atomic: True]}
			saved: {file.symlink: [name: @/saved, target: new, backupname: saved.old]}
			deep: {file.symlink: [name: @/a/deep, target: new, makedirs: True, mode: 700]}`,
		drift: "ln -sfn other repointed",
		look:  "readlink repointed forced swapped saved a/deep; cat saved.old; stat -c %a a", want: "new new new new new x 700",
	}.check(t)
}

func TestHardlink(t *testing.T) {
	trial{
		before: "touch target forced other; ln other relinked",
		sls:    "s: {file.hardlink: [names: [@/a/new, @/forced, @/relinked], target: @/target, force: True, makedirs: True]}",
		drift:  "rm forced",
		look:   "stat -c %h target other", want: "4 1",
	}.check(t)
}

func TestLinkRefusals(t *testing.T) {
	for sls, comment := range map[string]string{
		"file.symlink: [name: @/f, target: x]":                "File exists where the symlink",
		"file.symlink: [name: @/f, target: x, backupname: g]": "backup target",
		"file.symlink: [name: @/no/link, target: x]":          "for symlink is not present",
		"file.hardlink: [name: @/f, target: @/g]":             "File exists where the hard link",
		"file.hardlink: [name: @/new, target: @/none]":        "does not exist",
	} {
		trial{before: "touch f g", sls: "s: {" + sls + "}", look: "find . -type f -links 1 | sort", want: "./f ./g"}.refuses(t, comment)
	}
}
