// Package file has the execution functions for files and trees, and the steps
// that they share with the file states. It may import modules, fetch and the packages below them.
package file

import "brine/modules"

// Functions are the execution functions of this package.
var Functions = []*modules.Func{
	touch, write, truncate, copyFunc, rename, move, link, symlink, readlink, listBackups, restoreBackup, deleteBackup,
}

type pathArgs struct {
	Path Path `arg:"path,required" doc:"The file or folder."`
}
