package account

import (
	"errors"
	"io/fs"
	"os"
	"sync"
	"syscall"
	"time"
)

// clockTick is more than the step of a file system's clock. Within it, a file can change and keep its times.
const clockTick = 20 * time.Millisecond

// parsedFile keeps what a file's content was parsed to, for as long as the file is the same.
type parsedFile[T any] struct {
	mu      sync.Mutex
	loaded  bool
	settled bool // version tells every later change
	version fileVersion
	content string
	parsed  T
}

type fileVersion struct {
	inode   uint64
	size    int64
	changed syscall.Timespec
}

// load takes a missing file for an empty one.
func (f *parsedFile[T]) load(path string, parse func(content string) T) (none T, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	now := time.Now()
	var stat syscall.Stat_t
	statErr := syscall.Stat(path, &stat)
	version := fileVersion{stat.Ino, stat.Size, stat.Ctim}
	if statErr == nil && f.settled && version == f.version {
		return f.parsed, nil
	}
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return none, err
	}
	if !f.loaded || string(content) != f.content {
		f.loaded, f.content = true, string(content)
		f.parsed = parse(f.content)
	}
	tick := clockTick
	if stat.Ctim.Nsec == 0 { // a file system that counts whole seconds
		tick += time.Second
	}
	f.version, f.settled = version, now.Sub(time.Unix(stat.Ctim.Unix())) > tick
	return f.parsed, nil
}
