// Package timezone reads and sets the host's time zone, and whether its
// hardware clock runs in UTC. It may import modules and the packages below it.
package timezone

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"brine/internal/function"
	"brine/internal/safepath"
	"brine/internal/textedit"
	"brine/modules"
	"brine/modules/file"
)

// Localtime is the link to the zone's file.
const Localtime = "/etc/localtime"

type zoneArgs struct {
	Zone string `arg:"timezone,required" doc:"A zone, such as Europe/Berlin."`
}

// Functions returns the timezone functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Reader("timezone.get_zone", "Return the time zone's name.", zoneName),
		modules.Reader("timezone.get_zonecode", "Return the time zone's abbreviation.", func() (string, error) { return Now().Format("MST"), nil }),
		modules.Reader("timezone.get_offset", "Return the offset from UTC, such as +0100.", func() (string, error) { return Now().Format("-0700"), nil }),
		modules.Reader("timezone.get_hwclock", "Return what the hardware clock runs in: UTC or localtime.", HardwareClock),
		modules.Declare(function.Info{Name: "timezone.zone_compare", Doc: "Say whether the host is in a zone.", Example: "Europe/Berlin", Effect: function.Reads}, compare),
		modules.Declare(function.Info{Name: "timezone.set_zone", Doc: "Set the time zone.", Example: "Europe/Berlin"}, setZone),
		modules.Declare(function.Info{Name: "timezone.set_hwclock", Doc: "Let the hardware clock run in UTC or in localtime.", Example: "UTC"},
			func(h *modules.Host, a clockArgs) (bool, error) { return true, SetHardwareClock(h, a.Clock) }),
	}
}

// Location returns the zone that the host has now. time.Local is the one that it had when the daemon started.
func Location() *time.Location {
	rules, _ := os.ReadFile(Localtime)
	if zone, err := time.LoadLocationFromTZData("Local", rules); err == nil {
		return zone
	}
	return time.UTC // as the C library takes a missing or damaged file
}

// Now returns the time in Location.
func Now() time.Time { return time.Now().In(Location()) }

// Zone is a time zone that the host knows.
type Zone struct{ Name, Path, Rules string }

// Find looks up a zone.
func Find(name string) (Zone, error) {
	path := filepath.Join("/usr/share/zoneinfo", name)
	rules, _ := os.ReadFile(path) // what cannot be read is no zone
	if !filepath.IsLocal(name) || !bytes.HasPrefix(rules, []byte("TZif")) {
		return Zone{}, fmt.Errorf(`Can't find a local timezone "%s"`, name)
	}
	return Zone{name, path, string(rules)}, nil
}

// Record is a file besides Localtime that names the zone, with the edit that makes it name another.
type Record struct {
	Path string
	Edit textedit.Edit
}

// Records returns those that this host keeps.
func (z Zone) Records() (kept []Record) {
	for _, r := range []Record{{"/etc/timezone", textedit.Become(z.Name + "\n")}, {"/etc/sysconfig/clock", textedit.Assign("ZONE", z.Name)}} {
		if _, err := os.Stat(r.Path); err == nil {
			kept = append(kept, r)
		}
	}
	return kept
}

func zoneName() (string, error) {
	target, err := os.Readlink(Localtime)
	if _, name, found := strings.Cut(target, "zoneinfo/"); found {
		return name, nil
	} else if file.IsAbsent(err) {
		return "UTC", nil
	}
	name, err := os.ReadFile("/etc/timezone")
	if err != nil {
		return "", errors.New("Unable to determine timezone: /etc/localtime is no link to a zone, and /etc/timezone cannot be read")
	}
	return strings.TrimSpace(string(name)), nil
}

func compare(_ *modules.Host, a zoneArgs) (bool, error) {
	zone, err := Find(a.Zone)
	rules, _ := os.ReadFile(Localtime) // without it the host is in no zone
	return zone.Rules == string(rules), err
}

func setZone(h *modules.Host, a zoneArgs) (bool, error) {
	zone, err := Find(a.Zone)
	if err != nil {
		return false, err
	}
	err = safepath.InFolder(Localtime, func(dir *os.Root, name string) error { return file.SymlinkIn(dir, name, zone.Path, file.Perms{}) })
	for _, record := range zone.Records() {
		if err == nil {
			_, err = file.Editor{Path: record.Path}.Run(h, record.Edit)
		}
	}
	return true, err
}
