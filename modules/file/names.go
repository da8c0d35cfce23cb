package file

import (
	"cmp"
	"path/filepath"
	"strings"

	"brine/internal/function"
	"brine/modules"
)

type textArgs struct {
	Path string `arg:"path,required" doc:"A path, which need not exist."`
}

type joinArgs struct {
	Parts []string `arg:"args,variadic" doc:"The parts. An absolute one discards those before it."`
}

func nameFunctions() []*modules.Func {
	return []*modules.Func{
		onText("file.basename", "Return what follows the last slash of a path.", func(path string) string {
			_, name := filepath.Split(path)
			return name
		}),
		onText("file.dirname", "Return what comes before the last slash of a path.", func(path string) string {
			folder, _ := filepath.Split(path)
			return cmp.Or(strings.TrimRight(folder, "/"), folder)
		}),
		onText("file.normpath", "Return a path without needless slashes and dots.", filepath.Clean),
		modules.Declare(function.Info{Name: "file.join", Effect: function.Pure, Doc: "Join the parts of a path.", Example: "/ usr local"}, join),
		modules.Declare(function.Info{Name: "file.pardir", Effect: function.Pure, Doc: "Return the name of the folder above: two dots."},
			func(*modules.Host, modules.NoArgs) (string, error) { return "..", nil }),
	}
}

func onText(name, doc string, convert func(string) string) *modules.Func {
	return modules.Declare(function.Info{Name: name, Effect: function.Pure, Doc: doc, Example: "/etc/ssh/sshd_config"},
		func(_ *modules.Host, a textArgs) (string, error) { return convert(a.Path), nil })
}

func join(_ *modules.Host, a joinArgs) (path string, _ error) {
	for _, part := range a.Parts {
		switch {
		case path == "" || filepath.IsAbs(part):
			path = part
		case strings.HasSuffix(path, "/"):
			path += part
		default:
			path += "/" + part
		}
	}
	return path, nil
}
