package file

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"brine/internal/safepath"
)

// Node is a file, folder or link that Walk has come to.
type Node struct {
	fs.FileInfo
	Dir   *os.Root // the folder that holds it, open during the visit
	Rel   string   // its path from the top
	Depth int      // 1 for an entry of the top
}

// Walk visits all that lies below a folder in sorted order, each folder before
// its entries unless visit returns fs.SkipDir. It goes from handle to handle and
// follows no link, so the owner of a folder cannot lead it out of the tree.
func Walk(top string, visit func(Node) error) error {
	dir, err := os.OpenRoot(top)
	if err != nil {
		return err
	}
	defer dir.Close()
	return walk(dir, Node{}, visit)
}

// Walk visits all that lies below a node that is a folder, as the function Walk does.
func (n Node) Walk(visit func(Node) error) error { return descend(n, visit) }

func walk(dir *os.Root, parent Node, visit func(Node) error) error {
	names, err := namesIn(dir)
	if err != nil {
		return err
	}
	for _, name := range names {
		info, err := dir.Lstat(name)
		if IsAbsent(err) {
			continue
		}
		node := Node{info, dir, path.Join(parent.Rel, name), parent.Depth + 1}
		if err == nil {
			err = visit(node)
		}
		if err == nil && info.IsDir() {
			err = descend(node, visit)
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return nil
}

func descend(folder Node, visit func(Node) error) error {
	dir, err := folder.Dir.OpenRoot(folder.Name())
	if IsAbsent(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("in %s: %w", folder.Dir.Name(), err)
	}
	defer dir.Close()
	if opened, err := dir.Stat("."); err != nil || !os.SameFile(opened, folder.FileInfo) {
		return safepath.Replaced(dir.Name())
	}
	return walk(dir, folder, visit)
}

func namesIn(dir *os.Root) ([]string, error) {
	folder, err := dir.Open(".")
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(0)
	slices.Sort(names)
	return names, err
}
