package system

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"golang.org/x/sys/unix"

	"brine/internal/textedit"
	"brine/modules"
	"brine/modules/file"
)

type nameArgs struct {
	Name string `arg:"hostname,required" doc:"The new name."`
}

func rename(h *modules.Host, a nameArgs) (bool, error) {
	if !regexp.MustCompile(`^[[:alnum:]][\w.-]{0,63}$`).MatchString(a.Name) {
		return false, fmt.Errorf("'%s' is no host name: use up to 64 letters, digits, dashes and dots", a.Name)
	}
	old, err := os.Hostname()
	if err == nil {
		err = unix.Sethostname([]byte(a.Name))
	}
	if err != nil {
		return false, fmt.Errorf("renaming the host: %w", err)
	}
	if _, err = (file.Editor{Path: "/etc/hostname", Create: true}).Run(h, textedit.Become(a.Name+"\n")); err != nil || strings.HasPrefix(old, "localhost") {
		return true, err
	}
	_, err = file.Editor{Path: "/etc/hosts", Create: true}.Run(h, func(content string) (string, error) {
		return regexp.MustCompile(`#.*|[^\s#]+`).ReplaceAllStringFunc(content, func(word string) string {
			if word == old {
				return a.Name
			}
			return word
		}), nil
	})
	return true, err
}
