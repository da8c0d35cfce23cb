package manual_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"brine/internal/fleettest"
	"brine/internal/testhost"
	"brine/modules/moduletest"
)

// The tutorial's files start with their paths, and "..." in its output stands for any text.
func TestTheTutorialRunsAsWritten(t *testing.T) {
	testhost.Need(t, "crontab", "useradd")
	testhost.Run(t, func(t *testing.T) {
		t.Setenv("PATH", fleettest.Bin()+":"+os.Getenv("PATH"))
		for _, e := range examples(t, root+"/docs/getting-started.md") {
			if path, isFile := strings.CutPrefix(e.text, "# /"); isFile {
				path, _, _ = strings.Cut(path, "\n")
				moduletest.WriteFiles(t, "/", map[string]string{path: e.text})
				continue
			}
			for _, step := range strings.Split("\n"+strings.TrimSpace(e.text), "\n$ ")[1:] {
				command, output, _ := strings.Cut(step, "\n")
				if err := expect(command, output); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}

func expect(command, output string) error {
	want := regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(output), `\.\.\.`, `.*`) + `\n?$`)
	try := func() error {
		got, err := exec.Command("sh", "-c", command).CombinedOutput()
		if err != nil || !want.Match(got) {
			return fmt.Errorf("%s printed (%w):\n%s\nbut the page says:\n%s", command, err, got, output)
		}
		return nil
	}
	// A reader types too slowly to get ahead of a daemon that has just started.
	if strings.Contains(command, "key -f") || strings.Contains(command, "key.finger") {
		return fleettest.Eventually(try)
	}
	return try()
}
