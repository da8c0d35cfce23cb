package archive

import (
	"errors"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/textedit"
	"brine/modules"
	"brine/modules/file"
)

type runasArgs struct {
	User string `arg:"runas" doc:"The user who runs the program."`
}

// lines runs a program, and returns the lines of both its outputs.
func (a runasArgs) lines(h *modules.Host, folder string, args []string) ([]string, error) {
	result, err := h.Run(modules.Command{Args: args, Dir: folder, User: a.User, MergeStderr: true})
	if err != nil {
		return nil, err
	}
	return append([]string{}, textedit.SplitLines(result.Stdout)...), modules.ExitUnlessZero(result.Status)
}

// operand keeps a relative path from being taken for an option.
func operand(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

type tarArgs struct {
	Options string    `arg:"options,required" doc:"Options of tar, of which the last takes the file, such as czf."`
	Archive file.Path `arg:"tarfile,required" doc:"The tar file."`
	Sources commaList `arg:"sources" doc:"Files, folders or globs, as a list or with commas."`
	Dest    file.Path `arg:"dest" doc:"The folder to unpack into."`
	Folder  file.Path `arg:"cwd" doc:"The folder in which tar runs."`
	runasArgs
}

func tarFunc() *modules.Func {
	return modules.Declare(function.Info{
		Name: "archive.tar", Lacks: []string{"template"},
		Doc: "Run the program tar, and return the lines that it prints.", Example: "czf /tmp/etc.tar.gz etc cwd=/",
	}, func(h *modules.Host, a tarArgs) ([]string, error) {
		if strings.TrimSpace(a.Options) == "" {
			return nil, errors.New("Tar options can not be empty")
		}
		args := slices.Concat([]string{"tar"}, strings.Fields(a.Options), []string{operand(string(a.Archive))})
		if a.Dest != "" {
			args = append(args, "--directory="+string(a.Dest))
		}
		return a.lines(h, string(a.Folder), slices.Concat(args, []string{"--"}, a.Sources.expanded(string(a.Folder))))
	})
}

type compressArgs struct {
	Path file.Path `arg:"sourcefile,required" alias:"gzipfile" doc:"The file, which the result replaces."`
	runasArgs
	Options string `arg:"options" doc:"Options of the program."`
}

func compressor(program, doc, example string) *modules.Func {
	return modules.Declare(function.Info{Name: "archive." + program, Lacks: []string{"template"}, Doc: doc, Example: example},
		func(h *modules.Host, a compressArgs) ([]string, error) {
			return a.lines(h, "", slices.Concat([]string{program}, strings.Fields(a.Options), []string{operand(string(a.Path))}))
		})
}
