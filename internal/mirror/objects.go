package mirror

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

// Limits of what is remembered of one repository. Objects never change, so nothing can be stale.
const (
	maxRemembered = 200_000  // entries of folders, and hashes
	maxInMemory   = 8 << 20  // bytes of small files
	maxSmall      = 1 << 20  // a larger file is unpacked to disk
	maxUnpacked   = 16       // large files
	maxFolder     = 64 << 20 // bytes of one folder's entries
	idleTime      = 5 * time.Second
)

// objects reads a repository through one git process, which runs only while there is something to read.
type objects struct {
	dir string

	mu       sync.Mutex
	batch    *batch
	idle     *time.Timer
	count    int
	roots    map[string]string // the id of each commit's or tag's top folder
	folders  map[string]map[string]Entry
	blobs    map[string]Blob
	bytes    int
	small    map[string][]byte
	unpacked map[string]*os.File // without a name; closed when no reader is left
}

// Blob is the size and the SHA-256 of a file.
type Blob struct {
	Size int64
	Hash [sha256.Size]byte
}

// lock takes o, with room to remember more.
func (o *objects) lock() {
	o.mu.Lock()
	if o.roots == nil || o.count > maxRemembered {
		o.count, o.roots, o.folders, o.blobs = 0, map[string]string{}, map[string]map[string]Entry{}, map[string]Blob{}
	}
}

func (o *objects) read(name string, use func(object) error) (err error) {
	if o.batch == nil {
		started, err := startBatch(o.dir)
		if err != nil {
			return err
		}
		o.batch, o.idle = started, time.AfterFunc(idleTime, o.rest)
	}
	o.idle.Reset(idleTime)
	if err = o.batch.read(name, use); err != nil && !errors.Is(err, errMissing) {
		err = fmt.Errorf("%w %s", err, o.batch.stop())
		o.batch = nil
	}
	if err != nil {
		return fmt.Errorf("cannot read %s in %s: %w", name, o.dir, err)
	}
	return nil
}

func (o *objects) rest() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.batch != nil {
		o.batch.stop()
		o.batch = nil
	}
}

// Root returns the top folder of the commit or tag with this id.
func (m *Mirror) Root(id string) (Entry, error) {
	o := &m.objects
	o.lock()
	defer o.mu.Unlock()
	var err error
	if o.roots[id] == "" {
		err = o.read(id+"^{tree}", func(tree object) error {
			o.roots[id], o.count = tree.id, o.count+1
			return nil
		})
	}
	return Entry{Folder, o.roots[id]}, err
}

// IsID says whether text may be the id of a commit, or its start.
func IsID(text string) bool {
	return len(text) >= 4 && len(text) <= 2*sha256.Size && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

// Commit returns the id of the one commit whose id starts with some hexadecimal digits, or "".
func (m *Mirror) Commit(digits string) (id string, err error) {
	if digits = strings.ToLower(digits); !IsID(digits) {
		return "", nil
	}
	o := &m.objects
	o.lock()
	defer o.mu.Unlock()
	err = o.read(digits+"^{commit}", func(commit object) error {
		if strings.HasPrefix(commit.id, digits) { // else git took the digits for the name of a tag
			id = commit.id
		}
		return nil
	})
	if errors.Is(err, errMissing) {
		return "", nil
	}
	return id, err
}

// Entries returns what a folder holds, by name. The caller must not change it.
func (m *Mirror) Entries(folder Entry) (map[string]Entry, error) {
	o := &m.objects
	o.lock()
	defer o.mu.Unlock()
	entries, known := o.folders[folder.id]
	if known {
		return entries, nil
	}
	err := o.read(folder.id, func(tree object) error {
		if tree.size > maxFolder {
			return errors.New("the folder has too many entries")
		}
		data := make([]byte, tree.size)
		_, err := io.ReadFull(tree.content, data)
		if err == nil {
			entries, err = parseTree(data, len(tree.id)/2)
		}
		return err
	})
	if err == nil {
		o.folders[folder.id], o.count = entries, o.count+len(entries)+1
	}
	return entries, err
}

// Blob describes a file.
func (m *Mirror) Blob(file Entry) (Blob, error) {
	o := &m.objects
	o.lock()
	defer o.mu.Unlock()
	if blob, known := o.blobs[file.id]; known {
		return blob, nil
	}
	sum := sha256.New()
	var size int64
	err := o.read(file.id, func(blob object) (err error) {
		if size, blob.content = blob.size, io.TeeReader(blob.content, sum); size <= maxSmall {
			return o.keepSmall(blob)
		}
		_, err = io.Copy(io.Discard, blob.content)
		return err
	})
	if err == nil {
		o.blobs[file.id], o.count = Blob{size, [sha256.Size]byte(sum.Sum(nil))}, o.count+1
	}
	return o.blobs[file.id], err
}

// Open returns a file's content.
func (m *Mirror) Open(file Entry) (*io.SectionReader, error) {
	o := &m.objects
	o.lock()
	defer o.mu.Unlock()
	if o.small[file.id] == nil && o.unpacked[file.id] == nil {
		if err := o.read(file.id, o.keep); err != nil {
			return nil, err
		}
	}
	if data := o.small[file.id]; data != nil {
		return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), nil
	}
	info, err := o.unpacked[file.id].Stat()
	if err != nil {
		return nil, err
	}
	return io.NewSectionReader(o.unpacked[file.id], 0, info.Size()), nil
}

func (o *objects) keep(blob object) error {
	if blob.size <= maxSmall {
		return o.keepSmall(blob)
	}
	file, err := os.CreateTemp(o.dir, "unpacked")
	if err != nil {
		return err
	}
	if err = os.Remove(file.Name()); err == nil {
		_, err = io.CopyN(file, blob.content, blob.size)
	}
	if err != nil {
		file.Close()
		return err
	}
	if o.unpacked == nil || len(o.unpacked) >= maxUnpacked {
		o.unpacked = map[string]*os.File{}
	}
	o.unpacked[blob.id] = file
	return nil
}

func (o *objects) keepSmall(blob object) error {
	data := make([]byte, blob.size)
	if _, err := io.ReadFull(blob.content, data); err != nil {
		return err
	}
	if o.bytes += len(data); o.small == nil || o.bytes > maxInMemory {
		o.small, o.bytes = map[string][]byte{}, len(data)
	}
	o.small[blob.id] = data
	return nil
}
