package manual_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"brine/internal/config"
	"brine/internal/fleettest"
	"brine/modules/moduletest"
)

var (
	firstKey     = regexp.MustCompile(`(?m)^([\w.]+):`)
	stateCall    = regexp.MustCompile(`(?m)^  \w+\.\w+:$`)
	notShown     = regexp.MustCompile(`not found|not available on the salt master|no state matches|Cannot extend`)
	afterCommand = regexp.MustCompile(` +(#|\||&&|>|\\$).*`)
	invocation   = regexp.MustCompile(`(?m)^(?:\$ )?(?:bin/)?((?:ctl|master|minion|salt[\w-]*) .*)`)
)

func TestExamplesOfSettingsAndStatesAreValid(t *testing.T) {
	for _, page := range pages() {
		for _, e := range examples(t, page) {
			role, isSettings := roleOf(e.text)
			files := map[string]string{"master": "", "minion": "", "states/example.sls": "{}"}
			switch {
			case e.language != "yaml":
				continue
			case isSettings:
				files[string(role)] = e.text
			case stateCall.MatchString(e.text) && !strings.Contains(e.text, "{{"):
				files["states/example.sls"] = e.text
			default:
				continue
			}
			for _, fault := range validate(t, files) {
				if !strings.Contains(read(t, page), fault) { // else the page is about that fault
					t.Errorf("%s: %s, in the example that starts with %.40q", page, fault, e.text)
				}
			}
		}
	}
}

// roleOf says whose settings an example holds, if it starts with a setting.
func roleOf(text string) (config.Role, bool) {
	for _, role := range []config.Role{config.Master, config.Minion} {
		if key := firstKey.FindStringSubmatch(text); key != nil && key[1] != "include" && config.New(role, nil).All().Has(key[1]) {
			return role, true
		}
	}
	return "", false
}

// validate returns the faults of an example, apart from what it refers to and does not show.
func validate(t *testing.T, files map[string]string) (faults []string) {
	dir := t.TempDir()
	moduletest.WriteFiles(t, dir, files)
	printed, _ := exec.Command(filepath.Join(fleettest.Bin(), "ctl"), "validate", "-c", dir, "--json",
		"--file-root", filepath.Join(dir, "states"), "--pillar-root", t.TempDir(), "example").Output()
	var report struct{ Diagnostics []struct{ Summary string } }
	if err := json.Unmarshal(printed, &report); err != nil {
		t.Fatal(err)
	}
	for _, d := range report.Diagnostics {
		if !notShown.MatchString(d.Summary) {
			faults = append(faults, d.Summary)
		}
	}
	return faults
}

// With --help at its end, a command line is parsed and not run.
func TestCommandLinesParse(t *testing.T) {
	for _, page := range pages() {
		for _, e := range examples(t, page) {
			for _, match := range invocation.FindAllStringSubmatch(e.text, -1) {
				line := afterCommand.ReplaceAllString(match[1], "")
				words, err := shellquote.Split(line + strings.Repeat("'", strings.Count(line, "'")%2)) // a quote may go on
				if err != nil {
					t.Fatalf("%s: %s: %v", page, match[1], err)
				}
				if printed, err := exec.Command(filepath.Join(fleettest.Bin(), words[0]), append(words[1:], "--help")...).CombinedOutput(); err != nil {
					t.Errorf("%s: %s: %v\n%s", page, match[1], err, printed)
				}
			}
		}
	}
}
