// Package pkg installs, removes and describes packages, through apt or through
// dnf and yum. It may import modules, the cmd, fetch, file and service modules, and
// the packages below them.
package pkg

import (
	"cmp"
	"fmt"
	"sync"

	"brine/internal/value"
	"brine/modules"
	"brine/modules/cmd"
	"brine/modules/pkg/pkgversion"
)

// backend is what differs between package managers. Names that it is given have passed checkNames.
type backend interface {
	order() pkgversion.Order
	// normalize drops an architecture that is the host's own.
	normalize(name string) string
	// databaseFiles and sourceFiles return the files that change with the installed packages and the repositories.
	databaseFiles() ([]string, error)
	sourceFiles() []string
	readDatabase() (*Database, error)
	// inspect returns the name and version of a package file.
	inspect(path string) (item, error)

	refresh() (value.Value, error)
	offers(names []string) (map[string]Offer, error)
	upgrades() (map[string]string, error)
	unneeded() ([]string, error)
	// dependents returns the installed packages that would be removed along with some.
	dependents(names []string) ([]string, error)

	install(items []item) error
	remove(items []item, purge bool) error
	upgrade(names []string) error
	autoremove(purge bool) error
	setHeld(names []string, held bool) error

	owner(path string) (string, error)
	files(p Package) ([]string, error)
	describe(p Package) (*value.Map, error)
	verify(names, options []string) (string, error)
}

// Family is a kind of package manager.
type Family int

// The families.
const (
	Apt Family = iota
	Dnf        // and yum
)

// FamilyOf returns the host's package manager, by the providers setting or else the os_family grain.
func FamilyOf(h *modules.Host) (Family, error) {
	if provider := h.Config.Map("providers").At("pkg"); provider != nil {
		switch name := value.Str(provider); name {
		case "aptpkg", "apt":
			return Apt, nil
		case "yumpkg", "yum", "dnf":
			return Dnf, nil
		default:
			return 0, fmt.Errorf("the providers setting names the pkg provider '%s'; Brine has aptpkg and yumpkg", name)
		}
	}
	switch family := h.Grain("os_family"); family {
	case "Debian":
		return Apt, nil
	case "RedHat":
		return Dnf, nil
	default:
		return 0, fmt.Errorf("Brine manages packages with apt and dnf, but the os_family grain is '%s'; if this host has one of them, set providers: {pkg: aptpkg} or {pkg: yumpkg}", family)
	}
}

// Options are the parameters that functions and states pass on to the package manager.
type Options struct {
	FromRepo          string    `arg:"fromrepo" alias:"repo" doc:"The release (apt) or the only repository (dnf) to take packages from."`
	SkipVerify        bool      `arg:"skip_verify" doc:"Accept packages without a good signature."`
	CacheValidTime    int       `arg:"cache_valid_time" doc:"apt: skip a refresh if the lists are younger than this many seconds."`
	InstallRecommends *bool     `arg:"install_recommends" doc:"Whether recommended packages come too. If not given, the host's setting decides."`
	OnlyUpgrade       bool      `arg:"only_upgrade" doc:"Pass over packages that are not installed."`
	UpdateHolds       *bool     `arg:"update_holds" doc:"Change a held package, and hold it again. The default is True for apt and False for dnf."`
	IgnoreEpoch       *bool     `arg:"ignore_epoch" doc:"Compare versions without their epochs. By default, only an equality that names none does."`
	Normalize         bool      `arg:"normalize" default:"True" doc:"Take a name with the host's own architecture for the plain name."`
	DistUpgrade       bool      `arg:"dist_upgrade" doc:"apt: let an upgrade install and remove other packages."`
	ForceYes          bool      `arg:"force_yes" doc:"apt: go on even if that downgrades packages, or changes held or essential ones."`
	AllowDowngrades   bool      `arg:"allow_downgrades" doc:"apt: let pins downgrade packages."`
	ForceConfNew      bool      `arg:"force_conf_new" doc:"apt: replace configuration files that were edited."`
	EnableRepo        cmd.Items `arg:"enablerepo" doc:"dnf: disabled repositories to use."`
	DisableRepo       cmd.Items `arg:"disablerepo" doc:"dnf: repositories to leave out."`
	DisableExcludes   string    `arg:"disableexcludes" doc:"dnf: the excludes to ignore: all, main or a repository's."`
	SetOpt            cmd.Items `arg:"setopt" doc:"dnf: settings, each as NAME=VALUE."`
	Env               cmd.Env   `arg:"env" doc:"Environment variables for the package manager."`
	VerifySSL         bool      `arg:"verify_ssl" default:"True" doc:"Check the certificate of an https server in sources."`

	// These are parameters of some functions only.
	reinstall, downloadOnly, failHard bool
}

// Manager is the host's package manager, with the options of one call.
type Manager struct {
	Family  Family
	h       *modules.Host
	options *Options
	backend backend
	job     *job
}

// job is what the calls of one job share.
type job struct {
	turn sync.Mutex // held for a transaction, so that its changes are its own

	reading       sync.Mutex
	database      *Database
	databaseStamp string

	refreshing  sync.Mutex
	sourceStamp string // at the last refresh; "" before the first
}

// Open returns the host's package manager.
func Open(h *modules.Host, o Options) (*Manager, error) {
	family, err := FamilyOf(h)
	if err != nil {
		return nil, err
	}
	m := &Manager{Family: family, h: h, options: &o, job: modules.Shared[job](h)}
	if family == Apt {
		m.backend = apt{h, m.options}
	} else {
		m.backend = dnf{h, m.options}
	}
	return m, nil
}

// with returns m with other options.
func (m *Manager) with(change func(*Options)) *Manager {
	options := *m.options
	change(&options)
	other, _ := Open(m.h, options) // m was opened on the same host
	return other
}

// Rules says how this manager holds versions against a constraint.
func (m *Manager) Rules() pkgversion.Rules {
	return pkgversion.Rules{Order: m.backend.order(), IgnoreEpoch: m.options.IgnoreEpoch}
}

func (m *Manager) updatesHolds() bool {
	return *cmp.Or(m.options.UpdateHolds, new(m.Family == Apt))
}
