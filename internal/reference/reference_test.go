package reference_test

import (
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"brine/internal/catalog"
	"brine/internal/config"
	"brine/internal/master"
	"brine/internal/minion"
	"brine/internal/reference"
	"brine/modules/moduletest"
)

var update = flag.Bool("update", false, "write docs/reference")

const folder = "../../docs/reference"

var sections = []reference.Section{
	{Title: "States", Folder: "states", Catalog: catalog.States()},
	{Title: "Execution functions", Folder: "functions", Catalog: minion.Functions(), Command: "ctl '*'"},
	{Title: "Runners", Folder: "runners", Catalog: master.Runners(), Command: "ctl run"},
}

func TestTheManualIsCurrent(t *testing.T) {
	pages := reference.Pages(sections...)
	if *update {
		if err := os.RemoveAll(folder); err != nil {
			t.Fatal(err)
		}
		moduletest.WriteFiles(t, folder, pages)
	}
	found := map[string]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = os.ReadFile(filepath.Join(folder, path))
			found[path] = string(text)
		}
		return err
	})
	if err != nil || !maps.Equal(found, pages) {
		t.Errorf("docs/reference is stale (%v); run: go test ./internal/reference -update", err)
	}
}

func TestEverythingIsExplained(t *testing.T) {
	for setting := range config.Implemented() {
		if setting.Doc == "" {
			t.Errorf("the setting %s has no help text", setting.Name)
		}
	}
	for _, section := range sections {
		for _, name := range section.Catalog.Names() {
			signature, _ := section.Catalog.Signature(name)
			if signature.Doc == "" {
				t.Errorf("%s has no help text", name)
			}
			for _, p := range signature.Params() {
				if p.Doc == "" {
					t.Errorf("%s does not explain %s", name, p.Name)
				}
			}
		}
	}
}
