package config

import (
	"errors"

	"brine/internal/value"
)

var sshSettings = []setting{
	{"roster", Master, text, "flat", "The kind of roster: flat or dir."},
	{"roster_file", Master, text, nil, "The flat roster; by default roster in config_dir."},
	{"roster_dir", Master, text, nil, "The folder of the roster dir; by default roster.d in config_dir."},
	{"roster_domain", Master, text, nil, "A domain to add to the names of its files."},
	{"roster_defaults", Master, mapping, nil, "What every entry of the roster starts from."},
	{"known_hosts_file", Master, text, nil, "The hosts' keys; by default ssh's own file."},
	{"ignore_host_keys", Master, truth, false, "Add the key of a new host. A changed one is still refused."},
	{"ssh_config_file", Master, text, nil, "In place of ~/.ssh/config."},
	{"ssh_user", Master, text, "root", "The default of the roster's user."},
	{"ssh_port", Master, integer, nil, "The default of the roster's port."},
	{"ssh_passwd", Master, text, nil, "The default of the roster's passwd."},
	{"ssh_priv", Master, text, nil, "The default of the roster's priv."},
	{"ssh_priv_passwd", Master, text, nil, "The default of the roster's priv_passwd."},
	{"ssh_use_home_key", Master, truth, false, "Log in with ~/.ssh/id_rsa."},
	{"ssh_identities_only", Master, truth, false, "The default of the roster's identities_only."},
	{"ssh_sudo", Master, truth, false, "The default of the roster's sudo."},
	{"ssh_sudo_user", Master, text, nil, "The default of the roster's sudo_user."},
	{"ssh_timeout", Master, number, 60, "Seconds for a login."},
	{"ssh_keepalive", Master, truth, true, "Notice a host that has gone silent."},
	{"ssh_keepalive_interval", Master, integer, 60, "Seconds between two probes."},
	{"ssh_keepalive_count_max", Master, integer, 3, "Probes without an answer that end the connection."},
	{"ssh_options", Master, texts, nil, "Options as for ssh -o."},
	{"ssh_remote_port_forwards", Master, text, nil, "Ports to forward as with ssh -R, with commas between them."},
	{"ssh_max_procs", Master, integer, 25, "How many hosts work at once."},
	{"ssh_wipe", Master, truth, false, "Remove the program from a host afterwards."},
	{"ssh_key_deploy", Master, truth, false, "Add the key to a host's authorized_keys."},
	{"rand_thin_dir", Master, truth, false, "Put the program in a folder with a random name, and remove it afterwards."},
	{"ssh_minion_opts", Master, mapping, nil, "Settings for the minion on every host."},
	{"ssh_grains", Master, mapping, nil, "Grains for every host."},
	{"ssh_list_nodegroups", Master, mapping, nil, "Named lists of the roster's ids."},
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
