package minion

import (
	"crypto/sha256"
	"sync"

	"brine/internal/fileserver"
	"brine/pubsub"
)

// Limits of a minion's memory of the state tree.
const (
	maxCached     = 8 << 20
	maxRemembered = pubsub.MaxWanted
)

// fileCache holds small files by their hash, so it cannot be stale. It also
// remembers which files the last jobs used, so that the next can ask about all of them at once.
type fileCache struct {
	mu       sync.Mutex
	contents map[fileserver.Hash][]byte
	size     int
	habits   map[fileserver.Ref]habit
}

type habit struct {
	hash fileserver.Hash
	read bool
}

func (c *fileCache) get(hash fileserver.Hash) ([]byte, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	content, found := c.contents[hash]
	return content, found
}

func (c *fileCache) put(content []byte) {
	hash := sha256.Sum256(content)
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, found := c.contents[hash]; found {
		return
	}
	if c.size += len(content); c.contents == nil || c.size > maxCached {
		c.contents, c.size = map[fileserver.Hash][]byte{}, len(content)
	}
	c.contents[hash] = content
}

func (c *fileCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.contents, c.size, c.habits = nil, 0, nil
}

// remember notes the files that a job used, and whether it read them.
func (c *fileCache) remember(files []fileserver.File, read map[fileserver.Ref]bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.habits == nil || len(c.habits) >= maxRemembered {
		c.habits = map[fileserver.Ref]habit{}
	}
	for _, wasRead := range []bool{true, false} {
		for _, file := range files {
			if _, known := c.habits[file.Ref]; read[file.Ref] == wasRead && (known || len(c.habits) < maxRemembered) {
				c.habits[file.Ref] = habit{file.Hash, wasRead}
			}
		}
	}
}

// usual asks about the remembered files, and for the content of those that were read, unless it is here.
func (c *fileCache) usual() []pubsub.Wanted {
	c.mu.Lock()
	defer c.mu.Unlock()
	wanted := make([]pubsub.Wanted, 0, len(c.habits))
	for ref, h := range c.habits {
		w := pubsub.Wanted{Ref: ref, Content: h.read}
		if _, found := c.contents[h.hash]; found && h.read {
			w.Have = h.hash
		}
		wanted = append(wanted, w)
	}
	return wanted
}
