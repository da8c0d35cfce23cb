package file

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/fileserver"
	"brine/modules/fetch"
	"brine/modules/file"
	"brine/states"
)

// selectionArgs say which part of the state tree file.recurse copies.
type selectionArgs struct {
	Source []string `arg:"source,required" doc:"The salt:// URL of a folder; or a list, of which the first that exists is used."`
	file.Filter
	MaxDepth     *int `arg:"maxdepth" doc:"How many levels of folders to copy. With 0, only the source's own files."`
	IncludeEmpty bool `arg:"include_empty" doc:"Copy folders without files too."`
	KeepSymlinks bool `arg:"keep_symlinks" doc:"Copy a link as a link, instead of what it leads to."`
}

// A selection holds sorted paths that are relative to a folder of the state tree.
type selection struct {
	fileserver.Ref
	files, folders, links []string
	targets               map[string]string // of links, by their paths from the root
}

func (s selection) ref(rel string) fileserver.Ref {
	return fileserver.Ref{Env: s.Env, Path: path.Join(s.Path, rel)}
}

func (a selectionArgs) list(c *states.Context) (selection, error) {
	var folder fileserver.Ref
	for _, location := range a.Source {
		var inTree bool
		if folder, inTree = fileserver.ParseURL(location, c.Saltenv); !inTree {
			return selection{}, fmt.Errorf("Invalid source '%s' (must be a salt:// URI)", fetch.Redact(location))
		}
		folder.Path = path.Clean("/" + folder.Path)[1:]
		listing, err := c.Files.List(folder)
		if err != nil {
			return selection{}, err
		}
		if len(listing.Folders) > 0 || len(listing.Files) > 0 {
			return a.selectFrom(folder, listing)
		}
	}
	if len(a.Source) != 1 {
		return selection{}, errors.New("Recurse failed: none of the specified sources were found")
	}
	return selection{}, fmt.Errorf("The directory '%s' does not exist on the salt fileserver in saltenv '%s'", folder.Path, folder.Env)
}

func (a selectionArgs) selectFrom(folder fileserver.Ref, listing fileserver.Listing) (s selection, err error) {
	s.Ref = folder
	if a.KeepSymlinks {
		s.targets = listing.Links
	}
	if s.links, err = a.pick(s, slices.Sorted(maps.Keys(s.targets)), path.Dir); err != nil {
		return s, err
	}
	if s.files, err = a.pick(s, listing.Files, path.Clean); err != nil || !a.IncludeEmpty {
		return s, err
	}
	s.folders, err = a.pick(s, listing.Folders, path.Clean)
	return s, err
}

// pick returns the wanted paths, less those for which the path that check gives is reached through a kept link.
func (a selectionArgs) pick(s selection, paths []string, check func(string) string) (picked []string, err error) {
	for _, full := range paths {
		rel, below := strings.CutPrefix(full, strings.TrimPrefix(s.Path+"/", "/"))
		if !below || !filepath.IsLocal(rel) || a.MaxDepth != nil && strings.Count(rel, "/") > *a.MaxDepth || s.isLinked(check(full)) {
			continue
		}
		admitted, err := a.Admits(rel)
		if err != nil {
			return nil, err
		}
		if admitted {
			picked = append(picked, rel)
		}
	}
	return picked, nil
}

func (s selection) isLinked(full string) bool {
	for ; len(s.targets) > 0 && full != s.Path && full != "."; full = path.Dir(full) {
		if _, linked := s.targets[full]; linked {
			return true
		}
	}
	return false
}
