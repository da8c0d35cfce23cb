package pkg

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"brine/internal/process"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
	"brine/modules/pkg/pkgversion"
)

// dnf is the backend of Red Hat and its relatives. What it asks of rpm is in rpm.go.
type dnf struct {
	h *modules.Host
	*Options
}

func (dnf) sourceFiles() []string {
	return file.Glob("/etc/yum.repos.d/*", "/etc/yum.conf", "/etc/dnf/dnf.conf", "/etc/dnf/vars/*")
}

// program is dnf or, on a host that has only that, yum.
func (d dnf) program() string {
	if _, err := d.h.Which("dnf"); err != nil {
		if _, err := d.h.Which("yum"); err == nil {
			return "yum"
		}
	}
	return "dnf"
}

func (d dnf) command(args ...string) []string {
	line := []string{d.program(), "-y", "-q"}
	add := func(flag string, values ...string) {
		for _, v := range values {
			line = append(line, flagIf(v != "", flag+"="+v)...)
		}
	}
	if d.FromRepo != "" {
		line = append(line, "--disablerepo=*", "--enablerepo="+d.FromRepo)
	} else {
		add("--disablerepo", d.DisableRepo...)
		add("--enablerepo", d.EnableRepo...)
	}
	add("--disableexcludes", d.DisableExcludes)
	add("--setopt", d.SetOpt...)
	if d.InstallRecommends != nil {
		add("--setopt", fmt.Sprint("install_weak_deps=", *d.InstallRecommends))
	}
	return slices.Concat(line, flagIf(d.SkipVerify, "--nogpgcheck"), flagIf(d.downloadOnly, "--downloadonly"), args)
}

func (d dnf) change(verb []string, operands []string) error {
	_, err := runChange(d.h, d.Env.Entries(), "", append(d.command(verb...), operands...)...)
	return err
}

func (d dnf) refresh() (value.Value, error) {
	if _, err := runChange(d.h, d.Env.Entries(), "", d.program(), "-q", "clean", "expire-cache"); err != nil {
		return nil, err
	}
	if upgrades, err := d.upgrades(); err != nil || len(upgrades) == 0 {
		return nil, err
	}
	return value.Bool(true), nil
}

// dependents reads the table of a removal that is declined. That also lists the packages that go as unused.
func (d dnf) dependents(names []string) ([]string, error) {
	line := slices.DeleteFunc(d.command("--assumeno", "remove"), func(word string) bool { return word == "-y" || word == "-q" })
	result, err := d.h.Run(modules.Command{Args: append(line, names...), Env: d.Env.Entries()})
	var going []string
	for row := range strings.Lines(result.Stdout) {
		// The rest of a broken row is indented further.
		if words := strings.Fields(row); len(words) > 0 && strings.HasPrefix(row, " "+words[0]) {
			going = append(going, words[0])
		}
	}
	if err == nil && going == nil {
		err = &process.ExitError{Program: d.program(), Result: result}
	}
	return going, err
}

// parseList reads rows of NAME.ARCH, VERSION and a repository. A long name breaks its row in two.
func (d dnf) parseList(out string) map[string]Offer {
	offers := map[string]Offer{}
	out, _, _ = strings.Cut(out, "Obsoleting ")
	for words := strings.Fields(out); len(words) >= 3; words = words[1:] {
		if _, arch := cutArch(words[0]); arch == "" || arch == "src" || !strings.Contains(words[1], "-") {
			continue
		}
		name := d.normalize(words[0])
		versions := offers[name].Versions
		if version := strings.TrimPrefix(words[1], "0:"); !slices.Contains(versions, version) {
			versions = append(versions, version)
		}
		offers[name] = Offer{slices.MaxFunc(versions, pkgversion.RPM), versions}
	}
	return offers
}

func (d dnf) offers(names []string) (map[string]Offer, error) {
	lockless := flagIf(d.UpdateHolds != nil && *d.UpdateHolds, "--disableplugin=versionlock")
	out, err := d.h.Output(modules.Command{Args: slices.Concat(d.command(lockless...), []string{"list", "--showduplicates"}, names), Env: d.Env.Entries()})
	if err != nil && strings.Contains(strings.ToLower(err.Error()), "no matching packages") {
		err = nil
	}
	return d.parseList(out), err
}

func (d dnf) upgrades() (map[string]string, error) {
	const someAreThere = 100
	out, err := runQuery(d.h, someAreThere, d.command("check-update")...)
	upgrades := map[string]string{}
	for name, offer := range d.parseList(out) {
		upgrades[name] = offer.Candidate
	}
	return upgrades, err
}

func (d dnf) unneeded() ([]string, error) {
	out, err := d.h.Output(modules.Command{Args: d.command("list", "--autoremove")})
	return slices.Collect(maps.Keys(d.parseList(out))), err
}

func (d dnf) install(items []item) error {
	byVerb := map[string][]item{}
	for _, each := range items {
		verb := "install"
		switch {
		case each.present && d.reinstall:
			verb = "reinstall"
		// dnf installs the version that it is told to, and kernels stand side by side.
		case each.downgrade && d.program() == "yum" && !strings.HasPrefix(each.name, "kernel"):
			verb = "downgrade"
		}
		byVerb[verb] = append(byVerb[verb], each)
	}
	for _, verb := range slices.Sorted(maps.Keys(byVerb)) {
		words := append([]string{verb}, flagIf(verb == "install" && d.program() == "dnf", "--best", "--allowerasing")...)
		if err := withOperands(byVerb[verb], ".rpm", spell, func(operands []string) error { return d.change(words, operands) }); err != nil {
			return err
		}
	}
	return nil
}

func (d dnf) remove(items []item, _ bool) error {
	var operands []string
	for _, each := range items {
		operands = append(operands, spell(each))
	}
	return d.change([]string{"remove"}, operands)
}

func (d dnf) upgrade(names []string) error { return d.change([]string{"upgrade"}, names) }

func (d dnf) autoremove(bool) error { return d.change([]string{"autoremove"}, nil) }

func (d dnf) setHeld(names []string, held bool) error {
	verb := "delete"
	if held {
		verb = "add"
	}
	if _, err := runChange(d.h, d.Env.Entries(), "", append([]string{d.program(), "-q", "versionlock", verb}, names...)...); err != nil {
		return fmt.Errorf("holds need the versionlock plugin of %s: %w", d.program(), err)
	}
	return nil
}
