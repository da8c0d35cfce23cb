package keys

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// watcher reads inotify itself, because the index must be able to ask "is
// anything pending?" before each job, which libraries with a channel cannot answer.
type watcher struct {
	ring   Ring
	file   *os.File
	events syscall.RawConn
}

func newWatcher(ring Ring) (*watcher, error) {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("cannot watch the keys in %s: %w; raise fs.inotify.max_user_instances", ring, err)
	}
	w := &watcher{ring: ring, file: os.NewFile(uintptr(fd), "inotify")}
	w.events, err = w.file.SyscallConn()
	return w, err
}

func (w *watcher) close() error { return w.file.Close() }

func (w *watcher) watchFolders() error {
	const changes = unix.IN_CREATE | unix.IN_CLOSE_WRITE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_ATTRIB | unix.IN_MOVE_SELF
	failure := w.ring.Prepare()
	err := w.events.Control(func(fd uintptr) {
		for _, state := range append([]State{""}, States...) {
			if _, err := unix.InotifyAddWatch(int(fd), w.ring.dir(state), changes); err != nil {
				failure = fmt.Errorf("cannot watch %s: %w", w.ring.dir(state), err)
			}
		}
	})
	return errors.Join(failure, err)
}

// wait blocks until there may be events, and returns false after close.
func (w *watcher) wait() bool {
	return w.events.Read(func(fd uintptr) bool {
		pending, err := unix.IoctlGetInt(int(fd), unix.TIOCINQ)
		return pending > 0 || err != nil
	}) == nil
}

// drain returns the names of the files that have changed, or says that any may have.
func (w *watcher) drain() (names []string, everything bool) {
	var buffer [4096]byte
	_ = w.events.Control(func(fd uintptr) { // after close there is nothing to report
		for {
			n, err := unix.Read(int(fd), buffer[:])
			if err != nil {
				return
			}
			for rest := buffer[:n]; len(rest) > 0; {
				mask, end := binary.NativeEndian.Uint32(rest[4:]), unix.SizeofInotifyEvent+binary.NativeEndian.Uint32(rest[12:])
				everything = everything || mask&(unix.IN_Q_OVERFLOW|unix.IN_ISDIR|unix.IN_MOVE_SELF|unix.IN_IGNORED) != 0
				names, rest = append(names, unix.ByteSliceToString(rest[unix.SizeofInotifyEvent:end])), rest[end:]
			}
		}
	})
	return names, everything
}
