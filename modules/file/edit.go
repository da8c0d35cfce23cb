package file

import (
	"fmt"
	"os"
	"strings"
	"syscall"

	"brine/internal/atomicfile"
	"brine/internal/diff"
	"brine/internal/safepath"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules"
)

// EditFunctions returns the execution functions that search and edit text.
func EditFunctions() []*modules.Func {
	return []*modules.Func{
		appendFunc(), prepend(), replace(), line(), blockreplace(), comment(), uncomment(), commentLine(),
		search(), contains(), containsRegex(), containsGlob(), grep(), sed(), patch(),
	}
}

// Suffix is a parameter for the ending of a backup's name; "" for no backup.
type Suffix string

// Takes implements function.Binder.
func (*Suffix) Takes() string { return "text or False" }

// Bind implements function.Binder.
func (s *Suffix) Bind(v value.Value) error {
	switch text := value.Str(v); {
	case !value.Truth(v) || strings.EqualFold(text, "false") || text == "None":
		*s = ""
	case strings.EqualFold(text, "true"):
		*s = ".bak"
	case strings.Contains(text, "/"):
		return fmt.Errorf("expected the ending of a file name, such as .bak, but got %s", text)
	default:
		*s = Suffix(text)
	}
	return nil
}

// BackupArgs is the parameter backup of an edit. A function's parameters embed it.
type BackupArgs struct {
	Backup Suffix `arg:"backup" default:".bak" doc:"Keep the old content beside the file, under its name with this ending. False keeps none."`
}

// ShowArgs is the parameter show_changes of an edit. A function's parameters embed it.
type ShowArgs struct {
	ShowChanges bool `arg:"show_changes" default:"True" doc:"If false, say only whether the file changes, and give no diff."`
}

// Result returns the diff of an edit, or else whether there is one.
func (a ShowArgs) Result(diff string) value.Value {
	if a.ShowChanges {
		return value.String(diff)
	}
	return value.Bool(diff != "")
}

// Editable returns the content of a text file. With mayLack, a missing file is empty.
func Editable(path string, mayLack bool) (string, error) {
	// O_NONBLOCK: it may be a pipe.
	content, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	switch {
	case IsAbsent(err) && mayLack:
		return "", nil
	case IsAbsent(err):
		return "", fmt.Errorf("File not found: %s", path)
	case err != nil:
		return "", err
	}
	defer content.Close()
	info, err := content.Stat()
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	return textedit.Read(content, info.Size(), path)
}

// Editor edits one text file, or the one that a link leads to.
type Editor struct {
	Path   string
	Create bool // a missing file counts as empty
	Backup Suffix
	DryRun bool
}

// Run makes an edit, and returns its diff: "" if it changed nothing.
func (e Editor) Run(h *modules.Host, edit textedit.Edit) (string, error) {
	path, err := safepath.Resolve(e.Path)
	if err != nil {
		return "", err
	}
	before, err := Editable(path, e.Create)
	if err != nil {
		return "", err
	}
	after, err := edit(before)
	if err != nil || after == before {
		return "", err
	}
	if !e.DryRun {
		if err := e.save(h, path, before, after); err != nil {
			return "", err
		}
	}
	return diff.Files(strings.NewReader(before), strings.NewReader(after), "", "")
}

func (e Editor) save(h *modules.Host, path, before, after string) error {
	if info, err := os.Stat(path); err == nil && e.Backup != "" {
		// A link under the backup's name is replaced, not followed.
		if err := safepath.InFolder(path+string(e.Backup), func(dir *os.Root, name string) error {
			return atomicfile.ReplaceIn(dir, name, strings.NewReader(before), PermsOf(info).Options(h))
		}); err != nil {
			return err
		}
	}
	return atomicfile.Replace(path, strings.NewReader(after), Perms{}.Options(h))
}
