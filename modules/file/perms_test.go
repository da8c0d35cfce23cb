package file_test

import (
	"path/filepath"
	"sync"
	"testing"

	"brine/modules/file"
	"brine/modules/moduletest"
)

func TestFoldersMayBeMadeByManyAtOnce(t *testing.T) {
	host := moduletest.NewHost(t, moduletest.Setup{})
	for range 50 {
		path := filepath.Join(t.TempDir(), "a", "b", "c")
		var makers sync.WaitGroup
		for range 8 {
			makers.Go(func() {
				if err := (file.Perms{}).MakeFolders(host, path); err != nil {
					t.Error(err)
				}
			})
		}
		makers.Wait()
	}
}
