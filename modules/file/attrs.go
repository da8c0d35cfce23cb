package file

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"brine/internal/safepath"
	"brine/internal/value"
)

// Attrs is a parameter for the attributes that chattr sets, as its letters.
type Attrs string

// attrLetters has the letter of each bit of the kernel's inode flags, and - for one that users cannot set.
const attrLetters = "sucSiadA--m---jtDT-----C-x---P"

// Takes implements function.Binder.
func (*Attrs) Takes() string { return "letters of chattr" }

// Bind implements function.Binder. The letter e, which the file system sets, is passed over.
func (a *Attrs) Bind(v value.Value) error {
	letters := strings.ReplaceAll(value.Str(v), "e", "")
	if strings.Trim(letters, strings.ReplaceAll(attrLetters, "-", "")) != "" {
		return errors.New("expected some of the letters " + strings.ReplaceAll(attrLetters, "-", ""))
	}
	*a = attrsOf(Attrs(letters).flags())
	return nil
}

func (a Attrs) flags() (flags uint32) {
	for bit, letter := range attrLetters {
		if letter != '-' && strings.ContainsRune(string(a), letter) {
			flags |= 1 << bit
		}
	}
	return flags
}

func attrsOf(flags uint32) (a Attrs) {
	for bit, letter := range attrLetters {
		if letter != '-' && flags&(1<<bit) != 0 {
			a += Attrs(letter)
		}
	}
	return a
}

// AttrsOf returns the attributes of a file.
func AttrsOf(path string) (a Attrs, err error) {
	err = withFlags(path, func(_ int, flags uint32) error {
		a = attrsOf(flags)
		return nil
	})
	return a, err
}

// Set gives a file these attributes, and takes away the others.
func (a Attrs) Set(path string) error {
	return withFlags(path, func(fd int, flags uint32) error {
		return unix.IoctlSetPointerInt(fd, unix.FS_IOC_SETFLAGS, int(flags&^Attrs(attrLetters).flags()|a.flags()))
	})
}

func withFlags(path string, do func(fd int, flags uint32) error) error {
	file, err := safepath.OpenFile(path, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer file.Close()
	flags, err := unix.IoctlGetUint32(int(file.Fd()), unix.FS_IOC_GETFLAGS)
	if err == nil {
		err = do(int(file.Fd()), flags)
	}
	if err != nil {
		return fmt.Errorf("attributes of %s: %w", path, err)
	}
	return nil
}
