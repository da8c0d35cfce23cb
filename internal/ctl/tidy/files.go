package tidy

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"brine/internal/atomicfile"
	"brine/internal/diff"
	"brine/internal/jinja/syntax"
	"brine/internal/output"
	"brine/internal/source"
)

// Mode says what becomes of a file that is not tidy. With neither field set, it is rewritten.
type Mode struct{ Check, Diff bool }

// Paths formats files, and the SLS and Jinja files below folders. It lists those
// that were not tidy, and says whether there were any. A faulty file stops no other.
func (f *Formatter) Paths(paths []string, mode Mode, out io.Writer) (untidy bool, err error) {
	for _, path := range paths {
		files, findErr := find(path)
		err = errors.Join(err, findErr)
		for _, file := range files {
			changed, fileErr := f.file(file, mode, out)
			untidy, err = untidy || changed, errors.Join(err, fileErr)
		}
	}
	return untidy, err
}

func isTemplate(path string) bool {
	return strings.HasSuffix(path, ".sls") || strings.HasSuffix(path, ".jinja")
}

// find follows no link below a folder. It passes over hidden folders, and those
// named files, where trees keep what may be copied to hosts as it is.
func find(root string) (files []string, err error) {
	switch info, err := os.Stat(root); {
	case err != nil:
		return nil, err
	case info.IsDir():
	case !info.Mode().IsRegular() || !isTemplate(root) && !strings.HasSuffix(root, ".j2"):
		return nil, fmt.Errorf("%s is neither a folder nor a file that ends in .sls, .jinja or .j2", root)
	default:
		return []string{root}, nil
	}
	root += string(filepath.Separator)
	walkErr := filepath.WalkDir(root, func(path string, entry fs.DirEntry, entryErr error) error {
		switch {
		case entryErr != nil:
			err = errors.Join(err, entryErr)
		case entry.IsDir() && path != root && (entry.Name() == "files" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case entry.Type().IsRegular() && isTemplate(path):
			files = append(files, path)
		}
		return nil
	})
	return files, errors.Join(err, walkErr)
}

func (f *Formatter) file(path string, mode Mode, out io.Writer) (changed bool, err error) {
	if info, err := os.Stat(path); err == nil && info.Size() > syntax.MaxSource {
		return false, fmt.Errorf("%s is larger than %d MiB, the limit for a template", path, syntax.MaxSource>>20)
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	tidy, err := f.Format(source.Text{File: path, Content: string(saved)})
	if err != nil || tidy == string(saved) {
		return false, err
	}
	report := path + "\n"
	if mode.Diff {
		report, err = diff.Files(strings.NewReader(string(saved)), strings.NewReader(tidy), path, path)
	} else if !mode.Check {
		err = atomicfile.Replace(path, strings.NewReader(tidy), atomicfile.Options{})
	}
	if err == nil {
		_, err = io.WriteString(out, output.Escape(report))
	}
	return true, err
}
