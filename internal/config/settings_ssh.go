package config

import (
	"errors"

	"brine/internal/value"
)

var sshSettings = []setting{
	{"roster", Master, text, "flat"},
	{"roster_file", Master, text, nil},
	{"roster_dir", Master, text, nil},
	{"roster_domain", Master, text, nil},
	{"roster_defaults", Master, mapping, nil},
	{"known_hosts_file", Master, text, nil},
	{"ignore_host_keys", Master, truth, false},
	{"ssh_config_file", Master, text, nil},
	{"ssh_user", Master, text, "root"},
	{"ssh_port", Master, integer, nil},
	{"ssh_passwd", Master, text, nil},
	{"ssh_priv", Master, text, nil},
	{"ssh_priv_passwd", Master, text, nil},
	{"ssh_use_home_key", Master, truth, false},
	{"ssh_identities_only", Master, truth, false},
	{"ssh_sudo", Master, truth, false},
	{"ssh_sudo_user", Master, text, nil},
	{"ssh_timeout", Master, number, 60},
	{"ssh_keepalive", Master, truth, true},
	{"ssh_keepalive_interval", Master, integer, 60},
	{"ssh_keepalive_count_max", Master, integer, 3},
	{"ssh_options", Master, texts, nil},
	{"ssh_remote_port_forwards", Master, text, nil},
	{"ssh_max_procs", Master, integer, 25},
	{"ssh_wipe", Master, truth, false},
	{"ssh_key_deploy", Master, truth, false},
	{"rand_thin_dir", Master, truth, false},
	{"ssh_minion_opts", Master, mapping, nil},
	{"ssh_grains", Master, mapping, nil},
	{"ssh_list_nodegroups", Master, mapping, nil},
}

// CheckForSSH refuses the settings of salt-ssh that Brine lacks. They do not stop a master, which never reads them.
func (c *Config) CheckForSSH() (err error) {
	for _, name := range []string{"no_host_keys", "ssh_pre_flight", "ssh_run_pre_flight", "ssh_ext_alternatives", "ssh_update_roster"} {
		if value.Truth(c.values.At(name)) {
			err = errors.Join(err, errors.New(name+": Brine does not have this feature of salt-ssh, and will not run as if it did; remove the setting"))
		}
	}
	return err
}

// Override returns c with settings from another file than its own, which it checks as Load does.
func (c *Config) Override(given *value.Map) (*Config, []Unknown, error) {
	given = given.Clone()
	unknown, err := review(c.Role, given)
	overridden := c.With()
	if overridden.values.Update(given); given.Has("root_dir") {
		overridden.applyRootDir()
	}
	return overridden, unknown, err
}
