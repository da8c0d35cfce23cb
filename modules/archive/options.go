package archive

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"brine/internal/pattern"
)

// Options say which members are unpacked, and how. The zero value takes all as they are.
type Options struct {
	Strip         int      // leading folders to drop from each name
	Flatten       bool     // drop all folders
	Only, Exclude []string // globs
	KeepOld       bool     // leave a file that exists
	NoOwners      bool     // do not take owners from the archive, as root otherwise does from a tar file
	NumericOwners bool
	MaskModes     bool // apply the umask, and take no set-id bits
	NoModes       bool
	NoTimes       bool
}

// ParseOptions reads options as the program tar or unzip would. One that cannot be honoured is an error.
func ParseOptions(format Format, text string) (o Options, err error) {
	words, err := shellquote.Split(text)
	if err != nil {
		return o, fmt.Errorf("options: %w", err)
	}
	if format == Zip {
		return o, o.readUnzip(words)
	}
	for i := 0; i < len(words) && err == nil; i++ {
		name, argument, joined := strings.Cut(words[i], "=")
		if takesArgument(name) && !joined && i+1 < len(words) {
			i++
			argument = words[i]
		}
		switch {
		case strings.HasPrefix(name, "--") || takesArgument(name):
			err = o.readTarOption(name, argument)
		case strings.HasPrefix(name, "-") || i == 0:
			err = o.readTarLetters(strings.TrimPrefix(words[i], "-"))
		default:
			o.Only = append(o.Only, trimSlash(words[i]))
		}
	}
	return o, err
}

func takesArgument(name string) bool {
	return isStrip(name) || slices.Contains([]string{"--exclude", "-I", "--use-compress-program", "--owner", "--group", "--warning"}, name)
}

// isStrip knows the abbreviations that tar takes.
func isStrip(name string) bool {
	return strings.HasPrefix(name, "--str") && strings.HasPrefix("--strip-components", name)
}

func (o *Options) readTarLetters(letters string) error {
	for _, letter := range letters {
		if err := o.readTarOption("-"+string(letter), ""); err != nil {
			return err
		}
	}
	return nil
}

func (o *Options) readTarOption(name, argument string) (err error) {
	if isStrip(name) {
		if o.Strip, err = strconv.Atoi(argument); err != nil || o.Strip < 0 {
			return fmt.Errorf("options: %s needs a number of folders", name)
		}
		return nil
	}
	switch name {
	case "--exclude":
		o.Exclude = append(o.Exclude, trimSlash(argument), "*/"+trimSlash(argument))
	case "-k", "--keep-old-files", "--skip-old-files":
		o.KeepOld = true
	case "-o", "--no-same-owner", "--same-owner":
		o.NoOwners = name != "--same-owner"
	case "--numeric-owner":
		o.NumericOwners = true
	case "--no-same-permissions", "-p", "--same-permissions", "--preserve-permissions":
		o.MaskModes = name == "--no-same-permissions"
	case "-m", "--touch":
		o.NoTimes = true
	case "-z", "-j", "-J", "-a", "-I", "--gzip", "--gunzip", "--ungzip", "--bzip2", "--xz", "--lzma", "--zstd", "--auto-compress", "--use-compress-program":
		// The content tells the compression.
	case "-x", "-f", "-v", "--extract", "--get", "--verbose", "--overwrite", "--wildcards", "--no-xattrs", "--no-acls", "--no-selinux":
		// That is how every archive is unpacked.
	case "--owner", "--group", "--warning":
		// They do not change what tar unpacks.
	default:
		return unknownOption(name, "--strip-components, --exclude, --no-same-owner, --no-same-permissions, --numeric-owner, --skip-old-files, --touch and names of members")
	}
	return nil
}

func (o *Options) readUnzip(words []string) error {
	globs := &o.Only
	for _, word := range words {
		letters, isOption := strings.CutPrefix(word, "-")
		if !isOption {
			*globs = append(*globs, trimSlash(word))
			continue
		}
		for _, letter := range letters {
			switch letter {
			case 'x':
				globs = &o.Exclude
			case 'j':
				o.Flatten = true
			case 'n', 'o':
				o.KeepOld = letter == 'n'
			case 'D':
				o.NoTimes = true
			case 'q':
			default:
				return unknownOption("-"+string(letter), "-j, -n, -o, -q, -D, -x and names of members")
			}
		}
	}
	return nil
}

func unknownOption(name, known string) error {
	return fmt.Errorf("options: %s is not supported, since Brine unpacks archives itself; it takes %s", name, known)
}

// place returns the relative path of a member, not yet cleaned, and whether it is unpacked.
func (o Options) place(m Member) (string, bool) {
	if len(o.Only) > 0 && !selects(o.Only, m.Name) || selects(o.Exclude, m.Name) {
		return "", false
	}
	if o.Flatten {
		return path.Base(m.Name), m.Kind != Folder
	}
	return o.stripped(m.Name)
}

func (o Options) stripped(name string) (rest string, found bool) {
	for range o.Strip {
		if _, name, found = strings.Cut(strings.TrimLeft(name, "/"), "/"); !found {
			return "", false
		}
	}
	return name, true
}

// selects says whether a glob matches a name, or a folder above it.
func selects(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return pattern.Match(glob, name) || pattern.Match(glob+"/*", name) })
}

// Placed returns the members that are unpacked, each named by its relative path.
func (o Options) Placed(members []Member) (placed []Member) {
	for _, m := range members {
		if rel, taken := o.place(m); taken {
			placed = append(placed, Member{rel, m.Kind})
		}
	}
	return placed
}

// Check refuses placed members of which one could not be unpacked safely.
func Check(placed []Member) error {
	for _, m := range placed {
		if err := m.check(m.Name); err != nil {
			return err
		}
	}
	return nil
}
