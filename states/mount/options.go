package mount

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"brine/internal/account"
	"brine/internal/value"
	"brine/modules/mount"
)

// optionRules say how the options that are asked for compare with those that the kernel shows.
type optionRules struct {
	Invisible     mount.Options `arg:"extra_mount_invisible_options" doc:"Further options that the kernel does not show."`
	InvisibleKeys mount.Options `arg:"extra_mount_invisible_keys" doc:"Further names of NAME=VALUE options that the kernel does not show."`
	IgnoredKeys   *value.Map    `arg:"extra_mount_ignore_fs_keys" doc:"Such names, for each type of file system."`
	Translations  *value.Map    `arg:"extra_mount_translate_options" doc:"Options, each with the form in which the kernel shows it."`
	Hidden        mount.Options `arg:"hidden_opts" doc:"The same as extra_mount_invisible_options."`
}

// unshown are the names of options for mount, its helpers and the boot, which the kernel never shows.
var unshown = []string{
	"defaults", "auto", "noauto", "nofail", "nobootwait", "_netdev", "comment", "bind", "rbind", "loop", "remount",
	"user", "users", "nouser", "owner", "group", "strictatime", "private", "rprivate", "shared", "rshared", "slave", "rslave",
	"actimeo", "bg", "fg", "intr", "nointr", "port", "retry", "soft", "credentials", "password", "pass", "secretfile",
	"delay_connect", "direct-io-mode", "nonempty", "reconnect", "transform_symlinks", "backup-volfile-servers",
}

// opposite returns, for an option that is the kernel's default, the one that it shows otherwise.
func opposite(option string) string {
	switch option {
	case "exec", "suid", "dev", "atime", "diratime":
		return "no" + option
	case "async":
		return "sync"
	}
	return ""
}

// differing returns the options that are asked for and not in force, and former ones that still are.
func (r optionRules) differing(e mount.Entry, former, shown mount.Options) (differing []string) {
	inForce := make([]string, len(shown))
	for i, option := range shown {
		inForce[i] = canonical(option)
	}
	for _, option := range e.Options {
		if option, visible := r.asShown(e.Type, option); visible && !holds(e.Type, inForce, option) {
			differing = append(differing, option)
		}
	}
	// A remount resets these flags. Other options would stay whatever is done.
	for _, flag := range []string{"ro", "noexec", "nosuid", "nodev", "sync"} {
		if slices.Contains(former, flag) && !slices.Contains(e.Options, flag) && slices.Contains(inForce, flag) {
			differing = append(differing, flag)
		}
	}
	slices.Sort(differing)
	return differing
}

func holds(fstype string, inForce []string, option string) bool {
	if other := opposite(option); other != "" {
		return !slices.Contains(inForce, other)
	}
	if name, _, _ := strings.Cut(option, "="); fstype == "tmpfs" && slices.Contains([]string{"mode=1777", "uid=0", "gid=0"}, option) {
		// It does not show its defaults.
		return !slices.ContainsFunc(inForce, func(shown string) bool { return strings.HasPrefix(shown, name+"=") })
	}
	// vers=4 is shown with the minor version that the server agreed to.
	return slices.ContainsFunc(inForce, func(shown string) bool {
		return shown == option || option == "vers=4" && strings.HasPrefix(shown, "vers=4.")
	})
}

// asShown returns an option as the kernel would show it, if it would.
func (r optionRules) asShown(fstype, option string) (shown string, visible bool) {
	name, text, _ := strings.Cut(option, "=")
	switch translated, given := r.Translations.Get(option); {
	case given:
		return value.Str(translated), true
	case option == "tcp" || option == "udp":
		return "proto=" + option, true
	case name == "nfsvers":
		name, option = "vers", "vers="+text
	case fstype == "cifs" && name == "user":
		return "username=" + text, true
	}
	ignored := slices.Concat(unshown, r.InvisibleKeys, value.Strs(value.Listed(r.IgnoredKeys.At(fstype))))
	hidden := slices.Contains(ignored, name) || slices.Contains(r.Invisible, option) || slices.Contains(r.Hidden, option) ||
		strings.HasPrefix(strings.ToLower(name), "x-") || name == "size" && (fstype == "ramfs" || strings.HasSuffix(text, "%"))
	return canonical(option), !hidden
}

// canonical gives sizes, modes and owners one spelling.
func canonical(option string) string {
	name, text, _ := strings.Cut(option, "=")
	switch name {
	case "mode":
		return "mode=" + strings.TrimLeft(text, "0")
	case "uid":
		if id, err := account.UID(text); err == nil {
			return "uid=" + strconv.Itoa(id)
		}
	case "gid":
		if id, err := account.GID(text); err == nil {
			return "gid=" + strconv.Itoa(id)
		}
	case "size":
		if bytes, ok := scaled(text); ok {
			page := int64(os.Getpagesize())
			return "size=" + strconv.FormatInt((bytes+page-1)/page*page/1024, 10) + "k"
		}
	case "nr_inodes":
		if count, ok := scaled(text); ok {
			return "nr_inodes=" + strconv.FormatInt(count, 10)
		}
	}
	return option
}

// scaled reads a number that may end in k, m, g or t.
func scaled(text string) (int64, bool) {
	text = strings.ToLower(text)
	digits := strings.TrimRight(text, "kmgt")
	n, err := strconv.ParseInt(digits, 10, 64)
	return n << (10 * (1 + strings.IndexAny("kmgt", text[len(digits):]))), err == nil
}
