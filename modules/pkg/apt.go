package pkg

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
)

// apt is the backend of Debian and its relatives. What it asks of dpkg is in dpkg.go.
type apt struct {
	h *modules.Host
	*Options
}

const aptLists = "/var/lib/apt/lists"

func (apt) sourceFiles() []string {
	return file.Glob("/etc/apt/sources.list", "/etc/apt/sources.list.d/*", "/etc/apt/trusted.gpg", "/etc/apt/trusted.gpg.d/*",
		"/etc/apt/keyrings/*", "/var/lib/dpkg/arch")
}

// command begins a command line that takes names as they are, never as regular expressions.
func (a apt) command(program string, args ...string) []string {
	return slices.Concat([]string{program, "-q", "-o", "APT::Cmd::Pattern-Only=true"},
		flagIf(a.FromRepo != "", "-o", "APT::Default-Release="+a.FromRepo), args)
}

// get has apt-get change packages.
func (a apt) get(flags []string, verb string, operands []string) error {
	_, err := runChange(a.h, a.Env.Entries(), "", slices.Concat(a.command("apt-get", "-y"), flags,
		flagIf(a.ForceConfNew, "-o", "DPkg::Options::=--force-confnew"),
		flagIf(!a.ForceConfNew, "-o", "DPkg::Options::=--force-confold", "-o", "DPkg::Options::=--force-confdef"),
		flagIf(a.InstallRecommends != nil && *a.InstallRecommends, "--install-recommends"),
		flagIf(a.InstallRecommends != nil && !*a.InstallRecommends, "--no-install-recommends"),
		flagIf(a.SkipVerify, "--allow-unauthenticated"),
		flagIf(a.AllowDowngrades || a.ForceYes, "--allow-downgrades"),
		flagIf(a.ForceYes, "--allow-change-held-packages", "--allow-remove-essential", "--allow-unauthenticated"),
		flagIf(a.downloadOnly, "--download-only"),
		[]string{verb, "--"}, operands)...)
	return err
}

func (a apt) refresh() (value.Value, error) {
	out, err := runChange(a.h, a.Env.Entries(), "", "apt-get", "-q", "update")
	lists := value.NewMap(0)
	var failed []string
	for _, line := range textedit.FilledLines(out) {
		tag, list, _ := strings.Cut(line, " ")
		switch tag, _, _ = strings.Cut(tag, ":"); tag {
		case "Get":
			if size := strings.LastIndex(list, " ["); size >= 0 && strings.HasSuffix(list, "B]") {
				list = list[:size]
			}
			lists.Set(list, value.Bool(true))
		case "Hit":
			lists.Set(list, nil)
		case "Err":
			failed = append(failed, list)
			fallthrough
		case "Ign":
			lists.Set(list, value.Bool(false))
		}
	}
	if err == nil && a.failHard && len(failed) > 0 {
		err = fmt.Errorf("Error getting repos: %s", strings.Join(failed, ", "))
	}
	return lists, err
}

// offers reads the blocks of apt-cache policy: a name, its candidate, and a table whose rows are a version and its priority.
func (a apt) offers(names []string) (map[string]Offer, error) {
	out, err := a.h.Output(modules.Command{Args: append(a.command("apt-cache", "policy", "--"), names...)})
	offers := map[string]Offer{}
	var name string
	for _, line := range textedit.FilledLines(out) {
		offer := offers[name]
		switch words := strings.Fields(strings.Replace(line, " *** ", "     ", 1)); {
		case line[0] != ' ':
			name = a.normalize(strings.TrimSuffix(line, ":"))
			continue
		case len(words) < 2 || words[1] == "(none)" || strings.HasPrefix(line, "      "):
		case words[0] == "Candidate:":
			offer.Candidate = words[1]
		case strings.HasPrefix(line, "     ") || strings.HasPrefix(line, " *** "):
			offer.Versions = append(offer.Versions, words[0])
		}
		offers[name] = offer
	}
	return offers, err
}

// simulate returns the version that each step of one kind, Inst or Remv, would leave.
func (a apt) simulate(verb, kind string, names ...string) (map[string]string, error) {
	out, err := a.h.Output(modules.Command{Args: append(a.command("apt-get", "--simulate", verb, "--"), names...)})
	steps := map[string]string{}
	for _, line := range textedit.FilledLines(out) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == kind {
			_, version, _ := strings.Cut(line, " (")
			steps[a.normalize(words[1])], _, _ = strings.Cut(version, " ")
		}
	}
	return steps, err
}

func (a apt) upgradeVerb() string {
	if a.DistUpgrade {
		return "dist-upgrade"
	}
	return "upgrade"
}

func (a apt) upgrades() (map[string]string, error) { return a.simulate(a.upgradeVerb(), "Inst") }

func (a apt) unneeded() ([]string, error) {
	steps, err := a.simulate("autoremove", "Remv")
	return slices.Collect(maps.Keys(steps)), err
}

func (a apt) dependents(names []string) ([]string, error) {
	steps, err := a.simulate("remove", "Remv", names...)
	return slices.Collect(maps.Keys(steps)), err
}

func (a apt) install(items []item) error {
	return withOperands(items, ".deb", func(each item) string { return strings.TrimSuffix(each.name+"="+each.version, "=") }, func(operands []string) error {
		downgrades := slices.ContainsFunc(items, func(each item) bool { return each.downgrade })
		return a.get(slices.Concat(flagIf(downgrades, "--allow-downgrades"), flagIf(a.reinstall, "--reinstall")), "install", operands)
	})
}

func (a apt) remove(items []item, purge bool) error {
	var names []string
	for _, each := range items {
		names = append(names, each.name)
	}
	return a.get(flagIf(purge, "--purge"), "remove", names)
}

func (a apt) upgrade(names []string) error {
	if len(names) > 0 {
		return a.get([]string{"--only-upgrade"}, "install", names)
	}
	return a.get(nil, a.upgradeVerb(), nil)
}

func (a apt) autoremove(purge bool) error { return a.get(flagIf(purge, "--purge"), "autoremove", nil) }

func (a apt) setHeld(names []string, held bool) error {
	if held {
		return a.mark("hold", names)
	}
	return a.mark("unhold", names)
}

func (a apt) mark(selection string, names []string) error {
	_, err := runChange(a.h, a.Env.Entries(), "", append(a.command("apt-mark", selection, "--"), names...)...)
	return err
}
