package archive

import (
	"fmt"
	"os"
	"strconv"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
)

// Trim is a parameter for how many names a result lists; 0 for all.
type Trim int

// Takes implements function.Binder.
func (*Trim) Takes() string { return "bool or integer" }

// Bind implements function.Binder.
func (t *Trim) Bind(v value.Value) error {
	if n, err := strconv.Atoi(value.Str(v)); err == nil && n >= 0 {
		*t = Trim(n)
		return nil
	}
	var trims bool
	if function.Convert(&trims, v) != nil {
		return fmt.Errorf("expected True, False or a number of names, but got %s", value.Repr(v))
	}
	if *t = 0; trims {
		*t = 100
	}
	return nil
}

// Names lists members as Salt does for a format. With slashes, a folder's name ends in one.
func (t Trim) Names(format Format, members []Member, slashes bool) []string {
	names := []string{}
	for i, m := range members {
		switch {
		case i == int(t) && t > 0 && format == Zip:
			return append(names, fmt.Sprintf("List trimmed after %d files.", t))
		case i == int(t) && t > 0:
			return names
		case slashes || format == Zip:
			m.Name = m.Listed()
		}
		names = append(names, m.Name)
	}
	return names
}

// UnpackArgs are the parameters that archive.unzip and archive.extracted share.
type UnpackArgs struct {
	Options      string `arg:"options" doc:"Options of the program tar or unzip, such as --strip-components=1. Brine unpacks by itself, and refuses those that it lacks."`
	Trim         Trim   `arg:"trim_output" doc:"List only so many names; True for 100."`
	Password     string `arg:"password,secret" doc:"The password of a zip file."`
	ExtractPerms bool   `arg:"extract_perms" default:"True" doc:"Take the modes from a zip file."`
}

// For returns how an archive of a format is to be unpacked.
func (a UnpackArgs) For(format Format) (Options, error) {
	if a.Password != "" && format != Zip {
		return Options{}, fmt.Errorf("The 'password' argument is only supported for %s archives", Zip)
	}
	options, err := ParseOptions(format, a.Options)
	options.NoModes = format == Zip && !a.ExtractPerms
	return options, err
}

type unzipArgs struct {
	Archive  file.Path `arg:"zip_file,required" doc:"The zip file."`
	Folder   file.Path `arg:"dest,required" doc:"The folder, which is made if it is missing."`
	Excludes commaList `arg:"excludes" doc:"Names or globs to leave out, as a list or with commas."`
	UnpackArgs
}

func unzip() *modules.Func {
	return modules.Declare(function.Info{
		Name: "archive.unzip", Aliases: []string{"archive.cmd_unzip"}, Lacks: []string{"template", "runas"},
		Doc: "Unpack a zip file, and return the names.", Example: "/tmp/app.zip /opt/app",
	}, func(h *modules.Host, a unzipArgs) ([]string, error) {
		options, err := a.For(Zip)
		if err != nil {
			return nil, err
		}
		options.Exclude = append(options.Exclude, a.Excludes...)
		content, err := os.Open(string(a.Archive))
		if err != nil {
			return nil, err
		}
		defer content.Close()
		zipped := Archive{File: content, Format: Zip, Password: a.Password}
		members, err := zipped.Members(h.Ctx)
		if err == nil {
			err = Check(options.Placed(members))
		}
		if err == nil {
			err = file.Perms{}.MakeFolders(h, string(a.Folder))
		}
		if err == nil {
			members, err = zipped.Extract(h, string(a.Folder), options)
		}
		if err != nil {
			return nil, fmt.Errorf("Cannot unpack %s: %w", a.Archive, err)
		}
		return a.Trim.Names(Zip, members, true), nil
	})
}
