package git_test

import (
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/modules"
	"brine/modules/git"
	"brine/modules/moduletest"
)

func TestAddCommitAndReset(t *testing.T) {
	testhost.Need(t, "git")
	dir := t.TempDir()
	testhost.Shell(t, "cd "+dir+"; git init -q -b main; git config user.name A; git config user.email a@example.invalid; echo one >./-f")
	call := func(rest string) string { return "{{ salt.git." + strings.Replace(rest, "@", "'"+dir+"'", 1) + " }}" }
	setup := moduletest.Setup{Functions: [][]*modules.Func{git.Functions()}}
	moduletest.Templates(t, setup, [][2]string{
		{call("add(@, '-f')"), "add '-f'"},
		{call("commit(@, '-first').splitlines()[0].split('] ')[1]"), "-first"},
		{call("list_branches(@)") + call("list_branches(@, remote=True)") + call("list_tags(@)"), "['main'][][]"},
	})
	testhost.Shell(t, "cd "+dir+"; git tag v1; echo two >./-f")
	moduletest.Templates(t, setup, [][2]string{{call("reset(@, opts='--hard')[:11]") + call("list_tags(@)"), "HEAD is now['v1']"}})
	testhost.Expect(t, "cat "+dir+"/-f", "one")
}
