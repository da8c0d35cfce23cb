package file

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"brine/internal/account"
	"brine/internal/fileserver"
	"brine/internal/pattern"
)

// criteriaArgs say which files file.find is after.
type criteriaArgs struct {
	Name   string `arg:"name" doc:"A glob for the name."`
	IName  string `arg:"iname" doc:"The same, whatever the case."`
	Regex  string `arg:"regex" doc:"A regular expression for the start of the name."`
	IRegex string `arg:"iregex" doc:"The same, whatever the case."`
	Type   string `arg:"type" doc:"Any of the letters f, d, l, b, c, p and s. A link also has the type of what it leads to."`
	User   string `arg:"user" alias:"owner" doc:"Owners, with commas between them."`
	Group  string `arg:"group" doc:"Groups, with commas between them."`
	Size   string `arg:"size" doc:"A size such as 100, 4k or 2g; with + in front at least that, and with - at most."`
	MTime  string `arg:"mtime" doc:"An age such as 30d or 1w2h, that the last change has at least, or with - in front at most."`
	Grep   string `arg:"grep" doc:"A regular expression that a line of the file matches."`
}

type candidate struct {
	path string
	info fs.FileInfo
}

// target describes what a link leads to, if anything.
func (c candidate) target() fs.FileInfo {
	if c.info.Mode().Type() == fs.ModeSymlink {
		if info, err := os.Stat(c.path); err == nil {
			return info
		}
	}
	return c.info
}

type criterion func(candidate) (bool, error)

// compile returns the criteria that were given, the cheap ones first.
func (a criteriaArgs) compile(deletedTypes string) (criteria []criterion, err error) {
	for _, given := range []struct {
		text    string
		compile func(string) (criterion, error)
	}{
		{a.Name, byGlob(strings.Clone)}, {a.IName, byGlob(strings.ToLower)}, {a.Regex, byRegexp(0)}, {a.IRegex, byRegexp(pattern.IgnoreCase)},
		{a.Type, byType}, {deletedTypes, byType}, {a.Size, bySize}, {a.MTime, byAge},
		{a.User, byID(account.UID, func(p Perms) int { return *p.UID })}, {a.Group, byID(account.GID, func(p Perms) int { return *p.GID })},
		{a.Grep, byContent},
	} {
		if given.text == "" {
			continue
		}
		compiled, err := given.compile(given.text)
		if err != nil {
			return nil, err
		}
		criteria = append(criteria, compiled)
	}
	return criteria, nil
}

func words(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

func byGlob(fold func(string) string) func(string) (criterion, error) {
	return func(text string) (criterion, error) {
		glob := pattern.CompileGlob(fold(text))
		return func(c candidate) (bool, error) { return glob.Match(fold(filepath.Base(c.path))), nil }, nil
	}
}

func byRegexp(flags pattern.Flags) func(string) (criterion, error) {
	return func(expr string) (criterion, error) {
		re, err := pattern.Compile(expr, flags)
		return func(c candidate) (bool, error) {
			found, err := re.Match(filepath.Base(c.path))
			return found != nil, err
		}, err
	}
}

func byType(letters string) (criterion, error) {
	if strings.Trim(letters, "afdlbcps, ") != "" {
		return nil, fmt.Errorf("invalid file type %q: the letters are f, d, l, b, c, p and s, or a for all", letters)
	}
	return func(c candidate) (bool, error) {
		_, own := typeOf(c.info.Mode())
		_, target := typeOf(c.target().Mode())
		return strings.ContainsAny(letters, "a"+own+target), nil
	}, nil
}

func byID(idOf func(string) (int, error), pick func(Perms) int) func(string) (criterion, error) {
	return func(list string) (criterion, error) {
		var ids []int
		for _, name := range words(list) {
			id, err := idOf(name)
			if err != nil {
				return nil, err
			}
			ids = append(ids, id)
		}
		return func(c candidate) (bool, error) { return slices.Contains(ids, pick(PermsOf(c.target()))), nil }, nil
	}
}

func bySize(text string) (criterion, error) {
	number, unit := strings.ToLower(strings.TrimLeft(text, "+- ")), int64(1)
	for power, letter := range "bkmgt" {
		if rest, ok := strings.CutSuffix(number, string(letter)); ok {
			number, unit = strings.TrimSpace(rest), 1<<(10*power)
		}
	}
	count, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return nil, fmt.Errorf("invalid size %q: write it as 100, +4k or -2g", text)
	}
	size := int64(count * float64(unit))
	return func(c candidate) (bool, error) {
		switch actual := c.target().Size(); text[0] {
		case '+':
			return actual >= size, nil
		case '-':
			return actual <= size, nil
		default:
			return size <= actual && actual < size+unit, nil
		}
	}, nil
}

func byAge(text string) (criterion, error) {
	const day = 24 * time.Hour
	units := map[byte]time.Duration{'w': 7 * day, 'd': day, 'h': time.Hour, 'm': time.Minute, 's': time.Second}
	limit := time.Now()
	for rest := strings.ReplaceAll(strings.TrimLeft(text, "+-"), " ", ""); rest != ""; {
		end := strings.IndexAny(rest, "wdhms")
		if end < 0 {
			end, rest = len(rest), rest+"d"
		}
		count, err := strconv.ParseFloat(rest[:end], 64)
		if err != nil {
			return nil, fmt.Errorf("invalid time interval %q: write it as 30d, 1w2h or -10m", text)
		}
		limit, rest = limit.Add(-time.Duration(count*float64(units[rest[end]]))), rest[end+1:]
	}
	return func(c candidate) (bool, error) { return c.target().ModTime().After(limit) == (text[0] == '-'), nil }, nil
}

func byContent(expr string) (criterion, error) {
	re, err := pattern.Compile(expr, 0)
	return func(c candidate) (bool, error) {
		if !c.target().Mode().IsRegular() {
			return false, nil
		}
		content, err := os.Open(c.path)
		if err != nil {
			return false, err
		}
		defer content.Close()
		lines := bufio.NewScanner(content)
		for lines.Buffer(nil, fileserver.MaxText); lines.Scan(); {
			if found, err := re.Search(lines.Text()); found != nil || err != nil {
				return found != nil, err
			}
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			return false, fmt.Errorf("%s has a line longer than %d MiB", c.path, fileserver.MaxText>>20)
		}
		return false, lines.Err()
	}, err
}
