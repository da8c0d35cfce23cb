package file

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync"

	"brine/internal/value"
	"brine/modules"
)

// Mode is a parameter for permissions, held as four octal digits; "" if not
// given. Every spelling is octal: 644, 0644, '0644' and '0o644'.
type Mode string

// Takes implements function.Binder.
func (*Mode) Takes() string { return "octal mode" }

// Bind implements function.Binder.
func (m *Mode) Bind(v value.Value) error {
	text := strings.TrimPrefix(strings.Trim(value.Str(v), `'" `), "0o")
	if text == "" {
		return nil
	}
	bits, err := strconv.ParseUint(text, 8, 12)
	if err != nil {
		return errors.New("expected an octal mode, such as '0644'")
	}
	*m = Mode(fmt.Sprintf("%04o", bits))
	return nil
}

var specialBits = [...]struct {
	unix uint64
	mode fs.FileMode
}{{0o4000, fs.ModeSetuid}, {0o2000, fs.ModeSetgid}, {0o1000, fs.ModeSticky}}

// ModeBits are the parts of an fs.FileMode that chmod sets.
const ModeBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// ModeOf returns the permissions of a file with this mode.
func ModeOf(mode fs.FileMode) Mode {
	bits := uint64(mode.Perm())
	for _, special := range specialBits {
		if mode&special.mode != 0 {
			bits |= special.unix
		}
	}
	return Mode(fmt.Sprintf("%04o", bits))
}

// Bits returns the mode for chmod, or nil if none was given.
func (m Mode) Bits() *fs.FileMode {
	bits, err := strconv.ParseUint(string(m), 8, 12)
	if err != nil {
		return nil
	}
	mode := fs.FileMode(bits).Perm()
	for _, special := range specialBits {
		if bits&special.unix != 0 {
			mode |= special.mode
		}
	}
	return &mode
}

// ForFolder returns the mode that suits the folder of a file with this one: whoever may use the file may enter.
func (m Mode) ForFolder() Mode {
	if m == "" {
		return ""
	}
	mode := m.Bits().Perm()
	return ModeOf(mode | (mode>>1|mode>>2)&0o111)
}

// ModeOrKeep is a Mode parameter that also takes "keep", for the mode of the source.
type ModeOrKeep string

// Keep stands for the mode of the source.
const Keep ModeOrKeep = "keep"

// Takes implements function.Binder.
func (*ModeOrKeep) Takes() string { return "octal mode or 'keep'" }

// Bind implements function.Binder.
func (m *ModeOrKeep) Bind(v value.Value) error {
	if strings.EqualFold(value.Str(v), string(Keep)) {
		*m = Keep
		return nil
	}
	return (*Mode)(m).Bind(v)
}

// For returns the mode for a file whose source has this mode, or has none.
func (m ModeOrKeep) For(source *fs.FileMode) Mode {
	switch {
	case m != Keep:
		return Mode(m)
	case source == nil:
		return ""
	}
	return ModeOf(*source)
}

// Umask returns the bits that a job's new files and folders lack, unless they are given a mode.
func Umask(h *modules.Host) fs.FileMode {
	if h.Process.Umask != nil {
		return *h.Process.Umask
	}
	return processUmask()
}

// processUmask asks /proc, because the system call cannot read the mask without changing it for every job.
var processUmask = sync.OnceValue(func() fs.FileMode {
	mask := fs.FileMode(0o022)
	status, _ := os.ReadFile("/proc/self/status") // a chroot may lack it
	_, rest, _ := strings.Cut(string(status), "\nUmask:")
	_, _ = fmt.Sscanf(rest, "%o", &mask)
	return mask
})
