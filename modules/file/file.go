// Package file has the execution functions for files and trees, and the steps
// that they share with the file states. It may import modules, fetch and the packages below them.
package file

import (
	"slices"

	"brine/modules"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return slices.Concat(nameFunctions(), testFunctions(), statFunctions(), ownerFunctions(), []*modules.Func{
		mkdir(), makedirs(), makedirsPerms(), rmdir(), remove(), readdir(), diskusage(), find(),
		touch(), write(), truncate(), copyFunc(), rename(), move(), link(), symlink(), readlink(),
		read(), getHash(), getSum(), checkHash(), getDiff(), getSourceSum(), applyTemplate(),
		listBackups(), restoreBackup(), deleteBackup(),
	})
}

type pathArgs struct {
	Path Path `arg:"path,required" doc:"The file or folder."`
}
