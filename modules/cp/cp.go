// Package cp has the execution functions that list and fetch the files of the
// state tree. It may import modules, fetch, file and the packages below them.
package cp

import (
	"errors"
	"io/fs"

	"brine/internal/value"
	"brine/modules"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{
		getFile(), getURL(), getTemplate(), getDir(), getFileStr(),
		cacheFile(), cacheFiles(), cacheDir(), cacheMaster(), isCached(), hashFile(), statFile(),
		listMaster(), listMasterDirs(), listMasterSymlinks(), listStates(), envs(),
	}
}

type urlArgs struct {
	URL string `arg:"path,required" doc:"A salt://, http://, https:// or file:// URL, or an absolute path."`
}

// orIfMissing turns a missing file into the result that Salt gives for one, which templates test for.
func orIfMissing(result string, err error, missing value.Value) (value.Value, error) {
	if errors.Is(err, fs.ErrNotExist) {
		return missing, nil
	}
	return value.String(result), err
}
