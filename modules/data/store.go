package data

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"

	"brine/internal/atomicfile"
	"brine/internal/pack"
	"brine/internal/value"
	"brine/modules"
)

func storePath(h *modules.Host) string { return h.Config.DataPath("data", "store") }

// load reads the store. Until that is first written, Salt's stands in for it.
func load(h *modules.Host) (*value.Map, error) {
	for _, path := range []string{storePath(h), h.Config.Path("cachedir", "datastore")} {
		content, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		store, err := pack.Value(content).UnpackMap()
		if err != nil {
			return nil, fmt.Errorf("the data in %s is damaged; restore it, or start anew with data.clear: %w", path, err)
		}
		return store, nil
	}
	return value.NewMap(0), nil
}

// replace stores what next returns. Writers take turns, also across processes.
func replace(h *modules.Host, next func() (*value.Map, error)) error {
	dir := h.Config.DataPath("data")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := unix.Flock(int(folder.Fd()), unix.LOCK_EX); err != nil {
		return err
	}
	store, err := next()
	if err != nil {
		return err
	}
	return atomicfile.Write(storePath(h), pack.Of(store), 0o600)
}

func edit(h *modules.Host, change func(store *value.Map)) error {
	return replace(h, func() (*value.Map, error) {
		store, err := load(h)
		if err == nil {
			change(store)
		}
		return store, err
	})
}
