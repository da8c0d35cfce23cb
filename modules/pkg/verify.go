package pkg

import (
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/cmd"
)

// VerifyArgs say which differences from a package count.
type VerifyArgs struct {
	IgnoreTypes cmd.Items `arg:"ignore_types" doc:"The types of file to pass over: config, doc, ghost, license or readme."`
	Options     cmd.Items `arg:"verify_options" doc:"rpm: its options for verifying, without their dashes, such as nomtime."`
}

type verifyArgs struct {
	Names []string `arg:"names,variadic" doc:"The packages. The default is all."`
	VerifyArgs
}

func verifyFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.verify", Doc: "Returns the files that differ from their packages, and how.", Example: "nginx ignore_types=config", Effect: function.Reads,
	}, func(m *Manager, a verifyArgs) (*value.Map, error) { return m.Verify(a.Names, a.VerifyArgs) })
}

type alteredFile struct {
	Mismatch []string `value:"mismatch,omitempty"`
	Missing  bool     `value:"missing,omitempty"`
	Type     string   `value:"type,omitempty"`
}

// Verify describes, by path, the files of these packages, or else of all, that were altered.
func (m *Manager) Verify(names []string, a VerifyArgs) (*value.Map, error) {
	if err := checkNames(names...); err != nil {
		return nil, err
	}
	report, err := m.backend.verify(names, a.Options)
	altered := value.NewMap(0)
	for _, line := range textedit.FilledLines(report) {
		if path, file, ok := parseAltered(line); ok && !slices.Contains(a.IgnoreTypes, file.Type) {
			altered.Set(path, value.Of(file))
		}
	}
	return altered, err
}

// parseAltered reads a line such as "S.5....T.  c /etc/motd", which dpkg prints as rpm does.
func parseAltered(line string) (path string, file alteredFile, ok bool) {
	tests := [...]string{"size", "mode", "md5sum", "device major/minor number", "readlink path", "user", "group", "mtime", "capabilities"}
	head, path, _ := strings.Cut(line, " /")
	columns := strings.Fields(head)
	if path == "" || len(columns) == 0 || len(columns) > 2 {
		return "", file, false
	}
	if len(columns) == 2 {
		file.Type = map[string]string{"c": "config", "d": "doc", "g": "ghost", "l": "license", "r": "readme"}[columns[1]]
	}
	if file.Missing = columns[0] == "missing"; !file.Missing && len(columns[0]) == len(tests) {
		for i, mark := range []byte(columns[0]) {
			if mark != '.' && mark != '?' {
				file.Mismatch = append(file.Mismatch, tests[i])
			}
		}
	}
	return "/" + path, file, file.Missing || file.Mismatch != nil
}
