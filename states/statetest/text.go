package statetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"brine/internal/value"
)

// TextCase is a Case for states that edit one text file.
type TextCase struct {
	SLS           string // @ stands for the file's path, and tabs are dropped
	Setting       string // if not empty, the setting that names the file
	Before, After string
}

// Prepare writes the file, and returns the Case. Its drift is a return to Before.
func (tc TextCase) Prepare(t *testing.T) Case {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	c := Case{SLS: strings.NewReplacer("\t", "", "@", path).Replace(tc.SLS), Folders: []string{filepath.Dir(path)}}
	if tc.Setting != "" {
		c.Settings = value.MapOf(tc.Setting, path)
	}
	c.Drift = func(t *testing.T) {
		if err := os.WriteFile(path, []byte(tc.Before), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	c.Verify = func(t *testing.T) {
		t.Helper()
		if got, err := os.ReadFile(path); err != nil || string(got) != tc.After {
			t.Errorf("the file holds\n%q, %v; want\n%q", got, err, tc.After)
		}
	}
	c.Drift(t)
	return c
}

// Check holds the case to the contract, and compares the first changes of the states whose IDs are in changes.
func (tc TextCase) Check(t *testing.T, changes map[string]string) {
	t.Helper()
	results := Check(t, tc.Prepare(t))
	for id, want := range changes {
		if got := value.Repr(results.Of(t, id).Changes); got != want {
			t.Errorf("%s changed\n%s; want\n%s", id, got, want)
		}
	}
}

// Refuses checks that the first state fails with this comment, and leaves the file as it is.
func (tc TextCase) Refuses(t *testing.T, comment string) {
	t.Helper()
	tc.After = tc.Before
	c := tc.Prepare(t)
	if r := Apply(t, c)[0]; !r.Failed || !strings.Contains(r.Comment, comment) {
		t.Errorf("got %s; want a failure with %q", r, comment)
	}
	c.Verify(t)
}
