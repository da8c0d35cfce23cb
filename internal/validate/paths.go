package validate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/top"
)

// nameFiles replaces the paths among SLS by dotted names, and all of them by none if one is a root of the tree.
func (c *checker) nameFiles() error {
	var names []string
	for _, given := range c.SLS {
		info, err := os.Stat(given)
		if isPath := strings.HasSuffix(given, ".sls") || strings.Contains(given, "/") || given == "."; !isPath {
			names = append(names, given)
			continue
		} else if err != nil { // it may be a path in the tree
			names = append(names, top.NameOf(given))
			continue
		}
		found, isRoot := c.filesAt(info)
		if isRoot {
			c.SLS = nil
			return nil
		} else if found == nil {
			return fmt.Errorf("%s is not in the state tree, or has no SLS file; name another tree with --file-root. Pillar is checked in any case", given)
		}
		names = append(names, found...)
	}
	c.SLS = names
	return nil
}

// filesAt returns the names of the SLS files that are, or lie below, a file or folder of this host.
func (c *checker) filesAt(wanted os.FileInfo) (names []string, isRoot bool) {
	listing, _ := c.states.List(fileserver.Ref{Env: c.saltenv()}) // then none is found
	for _, file := range slices.DeleteFunc(slices.Clone(listing.Files), func(file string) bool { return !strings.HasSuffix(file, ".sls") }) {
		path, depth := c.states.locate(fileserver.Ref{Env: c.saltenv(), Path: file}), strings.Count(file, "/")+1
		for up := 0; up <= depth; up, path = up+1, filepath.Dir(path) {
			if info, err := os.Stat(path); err == nil && os.SameFile(wanted, info) {
				names, isRoot = append(names, top.NameOf(file)), isRoot || up == depth
			}
		}
	}
	return names, isRoot
}
