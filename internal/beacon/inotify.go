package beacon

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"brine/internal/pattern"
	"brine/internal/value"
)

// maskBits names the kernel's bits, from the lowest.
const maskBits = "access modify attrib close_write close_nowrite open moved_from moved_to create delete delete_self move_self - unmount q_overflow ignored"

type inotifyArgs struct {
	Files    *value.Map `arg:"files,required"`
	Coalesce bool       `arg:"coalesce"`
}

// tree is one entry of files.
type tree struct {
	Names   []string      `arg:"mask"`
	Recurse bool          `arg:"recurse"`
	AutoAdd bool          `arg:"auto_add"`
	Exclude []value.Value `arg:"exclude"`

	root    string
	mask    uint32
	watched bool
}

func (t *tree) readMask() error {
	if t.Names == nil {
		t.Names = []string{"create", "delete", "modify"}
	}
	for _, name := range t.Names {
		bit := slices.Index(strings.Fields(maskBits), name)
		if bit < 0 {
			return fmt.Errorf("%s: mask takes words such as modify, close_write, create and delete, and not %s", t.root, name)
		}
		t.mask |= 1 << bit
	}
	return nil
}

// excludes takes a prefix, a glob, or {PATTERN: {regex: True}}.
func (t *tree) excludes(path string) bool {
	return slices.ContainsFunc(t.Exclude, func(item value.Value) bool {
		if byPattern, isMap := item.(*value.Map); isMap && byPattern.Len() > 0 {
			return pattern.MatchWhole("(?s:.*)(?:"+value.Str(byPattern.Keys()[0])+")(?s:.*)", path)
		}
		return strings.HasPrefix(path, value.Str(item)) || pattern.Match(value.Str(item), path)
	})
}

type watch struct {
	*tree
	path string
}

type notifier struct {
	*beacon
	fd      int
	watches map[int]watch
}

func (b *beacon) inotify(args inotifyArgs) error {
	var trees []*tree
	for path, settings := range args.Files.All() {
		err := bind("inotify", settings, func(t tree) error {
			t.root, trees = filepath.Clean(value.Str(path)), append(trees, &t)
			return t.readMask()
		})
		if err != nil {
			return err
		}
	}
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return fmt.Errorf("%w; see the sysctl fs.inotify.max_user_instances", err)
	}
	file := os.NewFile(uintptr(fd), "inotify")
	defer file.Close()
	defer context.AfterFunc(b.Ctx, func() { _ = file.SetReadDeadline(time.Now()) })()
	n, buffer := &notifier{b, fd, map[int]watch{}}, make([]byte, 16<<10)
	for err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		if err = file.SetReadDeadline(n.watchMissing(trees)); b.Ctx.Err() != nil || err != nil {
			break
		}
		var size int
		if size, err = file.Read(buffer); err == nil {
			if n.report(buffer[:size], args.Coalesce); b.once {
				break
			}
		}
	}
	return err
}

// watchMissing returns when to look again for a path that is not there, or the zero time.
func (n *notifier) watchMissing(trees []*tree) (again time.Time) {
	for _, t := range trees {
		if t.watched = t.watched || n.add(t, t.root); !t.watched {
			again = time.Now().Add(n.interval)
		}
	}
	return again
}

func (n *notifier) add(t *tree, path string) bool {
	mask := t.mask | unix.IN_MASK_ADD
	if t.AutoAdd {
		mask |= unix.IN_CREATE | unix.IN_MOVED_TO
	}
	descriptor, err := unix.InotifyAddWatch(n.fd, path, mask)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			n.Log.Error("the beacon inotify cannot watch a path: "+err.Error(), "path", path)
		}
		return false
	}
	if n.watches[descriptor] = (watch{t, path}); t.Recurse {
		entries, _ := os.ReadDir(path) // a file has none
		for _, entry := range entries {
			if below := filepath.Join(path, entry.Name()); entry.IsDir() && !t.excludes(below) {
				n.add(t, below)
			}
		}
	}
	return true
}

func (n *notifier) report(records []byte, coalesce bool) {
	seen := map[[2]string]bool{}
	for order := binary.NativeEndian; len(records) > 0; {
		descriptor, mask, end := int(int32(order.Uint32(records))), order.Uint32(records[4:]), unix.SizeofInotifyEvent+order.Uint32(records[12:])
		w, known := n.watches[descriptor]
		path := filepath.Join(w.path, unix.ByteSliceToString(records[unix.SizeofInotifyEvent:end]))
		if records = records[end:]; mask&unix.IN_Q_OVERFLOW != 0 {
			n.Log.Warn("the beacon inotify has missed changes; see the sysctl fs.inotify.max_queued_events")
		}
		if !known || w.excludes(path) {
			continue
		}
		if mask&unix.IN_IGNORED != 0 {
			delete(n.watches, descriptor)
			w.watched = w.watched && w.path != w.root
		}
		if w.AutoAdd && mask&unix.IN_ISDIR != 0 && mask&(unix.IN_CREATE|unix.IN_MOVED_TO) != 0 {
			n.add(w.tree, path)
		}
		if key := [2]string{path, changeOf(mask)}; mask&(w.mask|unix.IN_IGNORED) != 0 && !seen[key] {
			seen[key] = coalesce
			n.emit(w.path, value.MapOf("path", path, "change", key[1]))
		}
	}
}

func changeOf(mask uint32) string {
	var names []string
	for bit, name := range strings.Fields(maskBits) {
		if mask&(1<<bit) != 0 {
			names = append(names, "IN_"+strings.ToUpper(name))
		}
	}
	if mask&unix.IN_ISDIR != 0 {
		names = append(names, "IN_ISDIR")
	}
	return strings.Join(names, "|")
}
