// Package moduletest gives tests a Host whose tree, cache and config lie in a temporary folder.
package moduletest

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"brine/internal/config"
	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Setup describes a minion. Every field may be left out.
type Setup struct {
	Tree      map[string]string // the files of the base environment
	Grains    *value.Map
	Pillar    *value.Map
	Settings  *value.Map
	Functions [][]*modules.Func
}

// NewHost starts a job on the minion that s describes.
func NewHost(t testing.TB, s Setup) *modules.Host {
	t.Helper()
	dir := t.TempDir()
	tree := filepath.Join(dir, "tree")
	WriteFiles(t, tree, s.Tree)
	settings := value.MapOf("id", "solo", "file_client", "local", "file_roots", map[string][]string{"base": {tree}},
		"cachedir", filepath.Join(dir, "cache"), "config_dir", dir, "pki_dir", filepath.Join(dir, "pki"))
	settings.Update(s.Settings)
	c := config.New(config.Minion, settings)
	roots, err := fileserver.NewRoots(c, "file_roots")
	if err != nil {
		t.Fatal(err)
	}
	return modules.NewHost(modules.Host{
		Ctx: t.Context(), Config: c, Log: slog.New(slog.DiscardHandler), Minion: minion{s},
		Files: fileserver.NewView(t.Context(), roots), Functions: function.NewRegistry("function", s.Functions...),
	})
}

// WriteFiles writes files below dir, with the folders that they need.
func WriteFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

type minion struct{ setup Setup }

func (m minion) Grains() *value.Map                             { return m.setup.Grains.Copy() }
func (m minion) ReloadGrains(context.Context) error             { return nil }
func (m minion) MasterSettings(c *config.Config) *config.Config { return c }

func (m minion) Pillar(_ context.Context, _ string, overrides *value.Map) (*value.Map, error) {
	pillar := m.setup.Pillar.Copy()
	pillar.Merge(overrides.Copy(), false)
	return pillar, nil
}
