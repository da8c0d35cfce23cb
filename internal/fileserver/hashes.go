package fileserver

import (
	"crypto/sha256"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"
	"time"
)

// A stamp changes with every write to a file, because nobody can set the change time back.
type stamp struct {
	device, inode uint64
	size          int64
	changed       syscall.Timespec
}

func stampOf(info fs.FileInfo) stamp {
	stat := info.Sys().(*syscall.Stat_t)
	return stamp{stat.Dev, stat.Ino, stat.Size, stat.Ctim}
}

// settled says whether another write would get a later change time. The kernel
// stamps files from a coarse clock, and some file systems keep only seconds.
func (s stamp) settled(now time.Time) bool {
	tick := 50 * time.Millisecond
	if s.changed.Nsec == 0 {
		tick = 2 * time.Second
	}
	return now.Sub(time.Unix(s.changed.Unix())) > tick
}

const maxHashes = 200_000

// Hashes remembers the hashes of files on this host, and is never stale. The zero value is ready.
type Hashes struct {
	mu     sync.Mutex
	byPath map[string]hashed
}

type hashed struct {
	stamp stamp
	hash  func() (Hash, error)
}

// Of returns the hash of the regular file at path, for which stat has just given info.
func (h *Hashes) Of(path string, info fs.FileInfo) (Hash, error) {
	now := stampOf(info)
	if !now.settled(time.Now()) {
		return hashFile(path, now.size)
	}
	h.mu.Lock()
	entry, known := h.byPath[path]
	if !known || entry.stamp != now {
		if h.byPath == nil || len(h.byPath) >= maxHashes {
			h.byPath = map[string]hashed{}
		}
		entry = hashed{now, sync.OnceValues(func() (Hash, error) { return hashFile(path, now.size) })}
		h.byPath[path] = entry
	}
	h.mu.Unlock()
	sum, err := entry.hash()
	if err != nil {
		h.mu.Lock()
		delete(h.byPath, path)
		h.mu.Unlock()
	}
	return sum, err
}

func hashFile(path string, size int64) (Hash, error) {
	file, err := os.Open(path)
	if err != nil {
		return Hash{}, err
	}
	defer file.Close()
	sum := sha256.New()
	// The struct hides WriteTo, which would bring a larger buffer of its own.
	_, err = io.CopyBuffer(sum, struct{ io.Reader }{file}, make([]byte, min(size+1, 256<<10)))
	return Hash(sum.Sum(nil)), err
}
