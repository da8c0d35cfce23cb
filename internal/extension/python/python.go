// Package python holds the Python side of users' code: a loader that speaks the
// protocol of child, and the parts of the package salt that such code imports.
// It may import child and the packages below it.
package python

import (
	"embed"
	"encoding/json"
	"io/fs"
	"strings"

	"brine/internal/extension/child"
)

//go:embed boot.py
var boot string

//go:embed lib lib/salt/_compat.py
var lib embed.FS

// Program returns the interpreter with its sources, which travel
// over the pipe so that nothing has to be installed or kept up to date.
func Program(interpreter string) (child.Program, error) {
	sources := map[string]string{}
	err := fs.WalkDir(lib, "lib", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".py") {
			return err
		}
		content, err := lib.ReadFile(path)
		name := strings.TrimSuffix(strings.TrimPrefix(path, "lib/"), ".py")
		sources[strings.ReplaceAll(name, "/", ".")] = string(content)
		return err
	})
	if err != nil {
		return child.Program{}, err
	}
	greeting, err := json.Marshal(sources)
	// Without -B, an edit within a second of the last could be hidden by stale bytecode.
	return child.Program{Name: "Python", Args: []string{interpreter, "-B", "-c", boot}, Greeting: string(greeting) + "\n"}, err
}
