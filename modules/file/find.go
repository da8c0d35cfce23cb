package file

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/fetch"
)

type findArgs struct {
	Path  Path     `arg:"path,required" doc:"Where to start. It may be a glob."`
	Words []string `arg:"args,variadic" doc:"'delete' for delete=f, or 'print' for print=path."`
	criteriaArgs
	MinDepth int    `arg:"mindepth" doc:"Pass over what lies fewer levels below path."`
	MaxDepth *int   `arg:"maxdepth" doc:"Go only so many levels below path."`
	Print    string `arg:"print" doc:"What to return of each match, with commas between: path, name, size, type, mode, mtime, user, group, md5."`
	Exec     string `arg:"exec" doc:"A command to run for each match, in which {} stands for its path."`
	Delete   string `arg:"delete" doc:"Remove the matches of these types, or with 'a' of any."`
	Test     bool   `arg:"test" doc:"Only list what delete would remove."`
}

func find() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.find", Example: "/var/log name='*.gz' mtime=+30d print=path,size",
		Doc: "List, remove or run a command on the files that meet all criteria. Links to folders are not entered.",
	}, func(h *modules.Host, a findArgs) ([]value.Value, error) {
		f := finder{findArgs: a, h: h, found: []value.Value{}}
		err := f.prepare()
		for _, top := range Glob(string(a.Path)) {
			if err == nil {
				err = f.search(top)
			}
		}
		slices.SortStableFunc(f.found, value.Order)
		return f.found, err
	})
}

type finder struct {
	findArgs
	h        *modules.Host
	criteria []criterion
	found    []value.Value
}

func (f *finder) prepare() (err error) {
	for _, word := range f.Words {
		switch word {
		case "delete":
			f.Delete = "f"
		case "print":
			f.Print = "path"
		default:
			return fmt.Errorf("file.find takes the words delete and print, but got %s", word)
		}
	}
	if f.Print+f.Exec+f.Delete == "" {
		f.Print = "path"
	}
	f.criteria, err = f.compile(f.Delete)
	return err
}

func (f *finder) search(top string) error {
	info, err := os.Lstat(top)
	if err != nil {
		return err
	}
	err = f.visit(candidate{top, info}, 0, func() error {
		if RealPath(top) == "/" {
			return errors.New(`Refusing to remove "/"`)
		}
		return RemoveAll(filepath.Clean(top))
	})
	if errors.Is(err, fs.SkipDir) || err == nil && !isFolder(top) {
		return nil
	}
	if err != nil {
		return err
	}
	prefix := strings.TrimSuffix(top, "/") + "/"
	return Walk(top, func(node Node) error {
		return f.visit(candidate{prefix + node.Rel, node.FileInfo}, node.Depth, func() error { return node.Dir.RemoveAll(node.Name()) })
	})
}

func (f *finder) visit(c candidate, depth int, remove func() error) (err error) {
	matches := depth >= f.MinDepth
	for i := 0; i < len(f.criteria) && matches && err == nil; i++ {
		matches, err = f.criteria[i](c)
	}
	if err == nil && matches {
		err = f.act(c, remove)
	}
	if err == nil && f.MaxDepth != nil && depth >= *f.MaxDepth {
		return fs.SkipDir
	}
	return err
}

func (f *finder) act(c candidate, remove func() error) error {
	if f.Print != "" {
		if err := f.print(c); err != nil {
			return err
		}
	}
	if f.Exec != "" {
		if err := f.exec(c.path); err != nil {
			return err
		}
	}
	if f.Delete == "" {
		return nil
	}
	if f.found = append(f.found, value.String(c.path)); f.Test {
		return nil
	}
	return remove()
}

func (f *finder) print(c candidate) error {
	var fields []value.Value
	for _, name := range words(f.Print) {
		field, err := c.field(name)
		if err != nil {
			return err
		}
		fields = append(fields, field)
	}
	if len(fields) == 1 {
		f.found = append(f.found, fields[0])
	} else {
		f.found = append(f.found, value.NewList(fields...))
	}
	return nil
}

func (c candidate) field(name string) (value.Value, error) {
	info := c.target()
	switch name {
	case "path":
		return value.String(c.path), nil
	case "name":
		return value.String(filepath.Base(c.path)), nil
	case "size":
		return value.Int(info.Size()), nil
	case "type":
		_, letter := typeOf(info.Mode())
		return value.String(letter), nil
	case "mode":
		return value.Int(info.Mode().Perm()), nil
	case "mtime":
		return value.Int(info.ModTime().Unix()), nil
	case "user":
		return nameOrNumber(account.UserName, *PermsOf(info).UID), nil
	case "group":
		return nameOrNumber(account.GroupName, *PermsOf(info).GID), nil
	case "md5":
		if !info.Mode().IsRegular() {
			return value.String(""), nil
		}
		sum, err := fetch.SumFile("md5", c.path)
		return value.String(sum.Hex), err
	}
	return nil, fmt.Errorf("print has no field %s; see sys.doc file.find", name)
}

// exec puts the path in after the command is split, so that no file's name can add arguments.
func (f *finder) exec(path string) error {
	args, err := shellquote.Split(f.Exec)
	if err != nil {
		return fmt.Errorf("exec: %w", err)
	}
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "{}", path)
	}
	output, err := f.h.Output(modules.Command{Args: args})
	f.found = append(f.found, value.String(fmt.Sprintf("%s:\n%s\n", strings.ReplaceAll(f.Exec, "{}", path), output)))
	return err
}
