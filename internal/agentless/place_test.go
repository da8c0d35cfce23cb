package agentless

import (
	"strings"
	"testing"
)

func TestAPlaceMustBeOutOfOtherUsersReach(t *testing.T) {
	for name, test := range map[string]struct{ above, own, dir, want string }{
		"below root's":         {"0 755", "7 700", "brine-ssh-7", ""},
		"below the user's":     {"7 750", "7 700", "brine-ssh-7", ""},
		"below a sticky one":   {"0 1777", "7 700", "brine-ssh-7", ""},
		"below an open one":    {"0 777", "7 700", "brine-ssh-7", "other users may write"},
		"below a group's":      {"7 775", "7 700", "brine-ssh-7", "other users may write"},
		"below another user's": {"8 1777", "7 700", "brine-ssh-7", "belongs to the user 8"},
		"made by another":      {"0 1777", "8 700", "brine-ssh-7", "belongs to the user 8"},
		"open itself":          {"0 755", "7 1777", "brine-ssh-7", "other users may write"},
		"a link":               {"0 1777", "7 700", "data", "is a link"},
	} {
		dir := "/my base/" + test.dir
		err := readPlace([]string{"uid 7", "folder " + test.above + " /my base", "folder " + test.own + " " + dir, "folder 0 755 /", "dir " + dir}).check()
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}
