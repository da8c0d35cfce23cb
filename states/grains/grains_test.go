package grains_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
	"brine/states/statetest"
)

func TestContract(t *testing.T) {
	dir := t.TempDir()
	minion := value.MapOf("roles", []string{"web"}, "ports", []int{22, 23}, "owner", "al", "desk", 1)
	statetest.Check(t, statetest.Case{
		SLS: `
site/room: {grains.present: [value: 12, delimiter: /]}
site:room: grains.exists
roles: {grains.list_present: [value: [web, db]]}
more: {grains.append: [name: roles, value: cache]}
ports: {grains.list_absent: [value: [23, 99]]}
owner: {grains.append: [value: bo, convert: true]}
rack: {grains.absent: [destructive: true]}
desk: grains.absent
`,
		Grains:   minion,
		Settings: value.MapOf("config_dir", dir),
		Folders:  []string{dir},
		Verify: func(t *testing.T) {
			const want = "desk: null\nowner:\n- al\n- bo\nports:\n- 22\nroles:\n- web\n- db\n- cache\nsite:\n  room: 12\n"
			if got, err := os.ReadFile(filepath.Join(dir, "grains")); string(got) != want {
				t.Errorf("got %s (%v)", got, err)
			}
			// The next run starts with the grains file, as on a real minion.
			static, err := yaml.Load(source.Text{File: "grains", Content: want})
			if err != nil {
				t.Fatal(err)
			}
			minion.Update(static.(*value.Map))
		},
	})
}

func TestADryRunFailsWhereTheRealOneDoes(t *testing.T) {
	c := statetest.Case{
		SLS:    "site: {grains.present: [value: 1]}\nowner: {grains.list_present: [value: 1]}\nrack: grains.exists",
		Grains: value.MapOf("site", value.MapOf("room", 1), "owner", "al"),
	}
	for _, results := range []statetest.Results{statetest.DryRun(t, c), statetest.Apply(t, c)} {
		for id, want := range map[string]string{"site": "force=True", "owner": "not a valid list", "rack": "does not exist"} {
			if result := results.Of(t, id); !result.Failed || !strings.Contains(result.Comment, want) {
				t.Error(result)
			}
		}
	}
}

func TestAGrainInTheConfigurationGetsAWarning(t *testing.T) {
	c := statetest.Case{SLS: "site: {grains.present: [value: 2]}", Settings: value.MapOf("grains", value.MapOf("site", 1))}
	if result := statetest.Apply(t, c).Of(t, "site"); len(result.Warnings) != 1 {
		t.Error(result)
	}
}
