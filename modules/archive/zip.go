package archive

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"brine/internal/atomicfile"
	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
)

// commaList is a parameter that takes a list, or text with commas.
type commaList []string

// Takes implements function.Binder.
func (*commaList) Takes() string { return "list, or text with commas" }

// Bind implements function.Binder.
func (l *commaList) Bind(v value.Value) error {
	text, isText := v.(value.String)
	if !isText {
		*l = value.Strs(value.Listed(v))
		return nil
	}
	for item := range strings.SplitSeq(string(text), ",") {
		if item = strings.TrimSpace(item); item != "" {
			*l = append(*l, item)
		}
	}
	return nil
}

// expanded replaces each glob by its matches. A relative one is matched in folder, and stays relative.
func (l commaList) expanded(folder string) (paths []string) {
	for _, item := range l {
		base := ""
		if folder != "" && !filepath.IsAbs(item) {
			base = strings.TrimSuffix(filepath.Clean(folder), "/") + "/"
		}
		matches := file.Glob(base + item)
		if !pattern.IsGlob(item) || len(matches) == 0 {
			matches = []string{item}
		}
		for _, match := range matches {
			paths = append(paths, strings.TrimPrefix(match, base))
		}
	}
	return paths
}

type zipArgs struct {
	Archive file.Path `arg:"zip_file,required" doc:"The zip file to write."`
	Sources commaList `arg:"sources,required" doc:"Files, folders or globs, as a list or with commas."`
	Folder  file.Path `arg:"cwd" doc:"The folder from which relative sources, and the names in the archive, start."`
	Zip64   bool      `arg:"zip64" doc:"Makes no difference: the large format is used where it is needed."`
}

func zipFunc() *modules.Func {
	return modules.Declare(function.Info{
		Name: "archive.zip", Aliases: []string{"archive.cmd_zip"}, Lacks: []string{"template", "runas"},
		Doc: "Make a zip file, and return the names in it. A link within a folder is stored as a link.", Example: "/tmp/app.zip app cwd=/opt",
	}, func(h *modules.Host, a zipArgs) ([]string, error) {
		if a.Folder != "" && !filepath.IsAbs(string(a.Folder)) {
			return nil, errors.New("cwd must be absolute")
		}
		members, err := a.gather()
		if err != nil {
			return nil, err
		}
		content, sink := io.Pipe()
		defer content.Close()
		go func() { sink.CloseWithError(writeZip(sink, members)) }()
		names := make([]string, len(members))
		for i, m := range members {
			names[i] = m.name
		}
		return names, atomicfile.Replace(string(a.Archive), content, file.Perms{}.Options(h))
	})
}

// input is a file, folder or link that goes into a zip file.
type input struct {
	path, name string
	info       fs.FileInfo
}

func (a zipArgs) gather() (inputs []input, err error) {
	add := func(path string, info fs.FileInfo) {
		name, inside := strings.CutPrefix(path+"/", filepath.Join("/", string(a.Folder))+"/")
		if name = strings.Trim(name, "/"); inside && name == "" || path == string(a.Archive) {
			return
		}
		if info.IsDir() {
			name += "/"
		}
		inputs = append(inputs, input{path, name, info})
	}
	for _, source := range a.Sources.expanded(string(a.Folder)) {
		if !filepath.IsAbs(source) {
			if a.Folder == "" {
				return nil, errors.New("Relative paths require the 'cwd' parameter")
			}
			source = filepath.Join(string(a.Folder), source)
		}
		info, err := os.Stat(source)
		if err != nil {
			return nil, err
		}
		if add(filepath.Clean(source), info); !info.IsDir() {
			continue
		}
		if err := file.Walk(source, func(node file.Node) error { add(filepath.Join(source, node.Rel), node.FileInfo); return nil }); err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

func writeZip(sink io.Writer, inputs []input) error {
	zipped := zip.NewWriter(sink)
	for _, in := range inputs {
		header, err := zip.FileInfoHeader(in.info)
		if err != nil {
			return err
		}
		header.Name, header.Method = in.name, zip.Deflate
		member, err := zipped.CreateHeader(header)
		if err == nil {
			err = in.copyTo(member)
		}
		if err != nil {
			return err
		}
	}
	return zipped.Close()
}

func (in input) copyTo(member io.Writer) error {
	switch in.info.Mode().Type() {
	case fs.ModeDir:
		return nil
	case fs.ModeSymlink:
		target, err := os.Readlink(in.path)
		if err == nil {
			_, err = io.WriteString(member, target)
		}
		return err
	case 0:
		content, err := os.Open(in.path)
		if err != nil {
			return err
		}
		defer content.Close()
		_, err = io.Copy(member, content)
		return err
	}
	return fmt.Errorf("%s is a device, pipe or socket, which a zip file cannot hold", in.path)
}
