package user

import (
	"cmp"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"unicode"
)

// Defaults are what useradd does on this host when it is not told.
type Defaults struct {
	HomeBase   string
	HomeMode   fs.FileMode
	Shell      string
	Group      string // the primary group without UserGroups, by name or id
	UserGroups bool   // each user has a group of their own
}

// ReadDefaults reads useradd's settings. Like useradd, it takes a file that it cannot read for an empty one.
func ReadDefaults() Defaults {
	settings := map[string]string{}
	for _, path := range []string{"/usr/etc/login.defs", "/etc/login.defs", "/etc/default/useradd"} {
		content, _ := os.ReadFile(path)
		for line := range strings.Lines(string(content)) {
			if fields := strings.FieldsFunc(line, func(r rune) bool { return r == '=' || unicode.IsSpace(r) }); len(fields) == 2 {
				settings[fields[0]] = fields[1]
			}
		}
	}
	mode, err := strconv.ParseUint(settings["HOME_MODE"], 8, 9)
	if err != nil {
		umask, _ := strconv.ParseUint(cmp.Or(settings["UMASK"], "022"), 8, 9)
		mode = 0o777 &^ umask
	}
	return Defaults{
		HomeBase: cmp.Or(settings["HOME"], "/home"), HomeMode: fs.FileMode(mode), Shell: settings["SHELL"],
		Group: cmp.Or(settings["GROUP"], "100"), UserGroups: strings.EqualFold(settings["USERGROUPS_ENAB"], "yes"),
	}
}
