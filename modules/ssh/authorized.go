package ssh

import (
	"errors"
	"fmt"
	"strings"

	"brine/internal/textedit"
)

// AuthKey is a line of an authorized_keys file.
type AuthKey struct {
	Options []string
	Type    string
	Key     string // in base64
	Comment string
}

// ParseAuthKey reads a line, and says whether it holds a key.
func ParseAuthKey(line string) (k AuthKey, ok bool) {
	k.Type, line = cutUnquoted(strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")), " \t")
	if strings.HasPrefix(k.Type, "#") {
		return k, false
	}
	if !isKeyType(k.Type) {
		for options := k.Type; options != ""; {
			var option string
			option, options = cutUnquoted(options, ",")
			k.Options = append(k.Options, option)
		}
		k.Type, line = cutUnquoted(line, " \t")
	}
	k.Key, k.Comment = cutUnquoted(line, " \t")
	return k, isKeyType(k.Type) && k.Key != ""
}

// cutUnquoted cuts text at the first run of separators outside double quotes.
func cutUnquoted(text, separators string) (before, after string) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], `\"`):
			i++
		case text[i] == '"':
			quoted = !quoted
		case !quoted && strings.IndexByte(separators, text[i]) >= 0:
			return text[:i], strings.TrimLeft(text[i:], separators)
		}
	}
	return text, ""
}

// String keeps the space before an empty comment, as Salt writes it.
func (k AuthKey) String() string {
	return strings.TrimPrefix(strings.Join(k.Options, ",")+" "+k.Type+" "+k.Key+" "+k.Comment, " ")
}

// Checked returns k as it reads back from a file, or an error if it would not stay one key on one line.
func (k AuthKey) Checked() (_ AuthKey, err error) {
	if !isKey(k.Key) {
		return k, ErrInvalidKey
	}
	if k.Type, err = keyType(k.Type); err != nil {
		return k, err
	}
	line := strings.TrimSpace(k.String())
	read, ok := ParseAuthKey(line)
	if !ok || read.Key != k.Key || strings.ContainsAny(line, "\r\n") {
		return k, errors.New("a key's options and comment must fit one line, and spaces in options must be in double quotes")
	}
	return read, nil
}

// ParseAuthKeys returns the keys in a file.
func ParseAuthKeys(content string) (keys []AuthKey) {
	for line := range strings.Lines(content) {
		if k, ok := ParseAuthKey(line); ok && isKey(k.Key) {
			keys = append(keys, k)
		}
	}
	return keys
}

// SourceKeys returns the keys in a source's content, of which there must be one. Those without options get these.
func SourceKeys(content, name string, options []string) ([]AuthKey, error) {
	keys := ParseAuthKeys(content)
	if keys == nil {
		return nil, fmt.Errorf("No keys detected in %s. Is file properly formatted?", name)
	}
	for i, k := range keys {
		if k.Options == nil {
			k.Options = options
		}
		var err error
		if keys[i], err = k.Checked(); err != nil {
			return nil, err
		}
	}
	return keys, nil
}

// Status says what a file needs in order to hold a key.
type Status string

// The statuses, in the words that the check functions return.
const (
	Exists Status = "exists"
	Add    Status = "add"
	Update Status = "update"
)

// SetAuthKeys returns content with the keys in it, and what each of them needed. Of two equal keys, the later holds.
func SetAuthKeys(content string, keys []AuthKey) (string, map[string]Status) {
	wanted, statuses := map[string]string{}, map[string]Status{}
	for _, k := range keys {
		wanted[k.Key], statuses[k.Key] = k.String(), Add
	}
	content = editLines(content, func(line string) string {
		old, ok := ParseAuthKey(line)
		replacement, managed := wanted[old.Key]
		if ok && managed && old.String() != replacement {
			statuses[old.Key] = Update
			return replacement + line[len(strings.TrimRight(line, "\r\n")):]
		}
		if ok && statuses[old.Key] == Add {
			statuses[old.Key] = Exists
		}
		return line
	})
	var added []string
	for _, k := range keys {
		if line, pending := wanted[k.Key]; pending && statuses[k.Key] == Add {
			added = append(added, line)
			delete(wanted, k.Key)
		}
	}
	if added != nil {
		content = textedit.Append(content, added)
	}
	return content, statuses
}

// RemoveAuthKeys returns content without the keys that unwanted picks, and those keys.
func RemoveAuthKeys(content string, unwanted func(key string) bool) (_ string, removed []string) {
	content = editLines(content, func(line string) string {
		if old, ok := ParseAuthKey(line); ok && unwanted(old.Key) {
			removed = append(removed, old.Key)
			return ""
		}
		return line
	})
	return content, removed
}

// Among returns a test of whether a key is one of these.
func Among(keys []AuthKey) func(key string) bool {
	set := make(map[string]bool, len(keys))
	for _, k := range keys {
		set[k.Key] = true
	}
	return func(key string) bool { return set[key] }
}
