package config

import (
	"slices"

	"brine/internal/source"
	"brine/internal/value"
)

// Review is what is wrong with the configuration files of a host.
type Review struct {
	Unread  []error // files that cannot be read; their role has its defaults
	Faults  []error // settings that would stop a daemon, and were left out
	Unknown []Unknown
}

// LoadForTree returns the settings for a look at the trees with no daemon: this
// host's minion's, under the master's unless that minion has no master. For
// another minion, the defaults take the place of this host's.
func LoadForTree(dir string, otherMinion bool) (*Config, Review) {
	var review Review
	master, minion := review.load(Master, dir), review.load(Minion, dir)
	if otherMinion {
		minion = New(Minion, nil)
	}
	if minion.Text("file_client") == "local" {
		return minion, review
	}
	return master.over(minion), review
}

func (r *Review) load(role Role, dir string) *Config {
	c, unknown, err := loadUsable(role, dir)
	if c == nil {
		r.Unread = append(r.Unread, err)
		return New(role, value.MapOf("config_dir", dir))
	}
	r.Faults, r.Unknown = append(r.Faults, source.Split(err)...), append(r.Unknown, unknown...)
	return c
}

// over returns minion with the settings of both roles that c has changed, apart from those about
// c's own program, and with c's ext_pillar.
func (c *Config) over(minion *Config) *Config {
	var pairs []any
	if external := c.values.At("ext_pillar"); value.Truth(external) {
		pairs = append(pairs, "ext_pillar", external)
	}
	for _, s := range settings {
		own := slices.Contains([]string{"root_dir", "config_dir", "conf_file", "include", "id", "grains"}, s.name)
		if given := c.values.At(s.name); s.role == "" && !own && !value.Equal(given, value.Of(s.fallback)) {
			pairs = append(pairs, s.name, given)
		}
	}
	return minion.With(pairs...)
}
