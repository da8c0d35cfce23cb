package slsutil

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"brine/internal/fileserver"
	"brine/modules"
)

type pathArgs struct {
	Path string `arg:"path,required" doc:"A path from the root of the tree."`
	Env  string `arg:"saltenv" default:"base" doc:"The environment."`
}

func fileExists(h *modules.Host, a pathArgs) (bool, error) {
	_, err := h.Files.Stat(fileserver.Ref{Env: a.Env, Path: a.Path})
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func folderExists(h *modules.Host, a pathArgs) (bool, error) {
	folder := path.Clean(a.Path)
	if folder == "." {
		return a.Path != "", nil
	}
	listing, err := h.Files.List(fileserver.Ref{Env: a.Env})
	_, found := slices.BinarySearch(listing.Folders, folder)
	return found, err
}

func pathExists(h *modules.Host, a pathArgs) (bool, error) {
	if found, err := fileExists(h, a); found || err != nil {
		return found, err
	}
	return folderExists(h, a)
}

type findArgs struct {
	Start string   `arg:"startpath" doc:"The folder in which to look first."`
	Names []string `arg:"filenames,required" doc:"The names to try in each folder, in order."`
	Env   string   `arg:"saltenv" default:"base" doc:"The environment."`
}

func findUp(h *modules.Host, a findArgs) (string, error) {
	folder := path.Clean(a.Start)
	if found, err := pathExists(h, pathArgs{folder, a.Env}); err != nil {
		return "", err
	} else if !found {
		return "", fmt.Errorf("Starting path not found in the state tree: %s", folder)
	}
	for {
		for _, name := range a.Names {
			candidate := path.Join(folder, name)
			if found, err := pathExists(h, pathArgs{candidate, a.Env}); found || err != nil {
				return candidate, err
			}
		}
		if folder == path.Dir(folder) {
			return "", errors.New("File pattern(s) not found in path ancestry")
		}
		folder = path.Dir(folder)
	}
}
