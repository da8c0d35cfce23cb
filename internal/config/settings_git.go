package config

import (
	"errors"
	"slices"

	"brine/internal/value"
)

var gitSettings = slices.Concat(remoteSettings("gitfs_"), remoteSettings("git_pillar_"), []setting{
	{"fileserver_backend", "", oneOf("roots", "gitfs", "git"), []string{"roots"}},
	{"git_fetch_timeout", "", number, 300},

	{"gitfs_remotes", "", anything, nil},
	{"gitfs_mountpoint", "", text, ""},
	{"gitfs_saltenv", "", anything, nil},
	{"gitfs_saltenv_whitelist", "", texts, nil},
	{"gitfs_saltenv_blacklist", "", texts, nil},
	{"gitfs_env_whitelist", "", renamedTo("gitfs_saltenv_whitelist"), nil},
	{"gitfs_env_blacklist", "", renamedTo("gitfs_saltenv_blacklist"), nil},
	{"gitfs_disable_saltenv_mapping", "", truth, false},
	{"gitfs_ref_types", "", texts, []string{"branch", "tag", "sha"}},

	{"git_pillar_branch", "", text, "master"},
	{"git_pillar_env", "", text, ""},
	{"git_pillar_includes", "", truth, true},
})

// remoteSettings are the defaults that remotes of states and of pillar both have.
func remoteSettings(prefix string) []setting {
	return []setting{
		{prefix + "base", "", text, "master"},
		{prefix + "root", "", text, ""},
		{prefix + "fallback", "", text, ""},
		{prefix + "refspecs", "", texts, nil},
		{prefix + "update_interval", "", number, 60},
		{prefix + "ssl_verify", "", truth, true},
		{prefix + "insecure_auth", "", truth, false},
		{prefix + "user", "", text, ""},
		{prefix + "password", "", text, ""},
		{prefix + "privkey", "", text, ""},
		{prefix + "pubkey", "", text, ""},
		{prefix + "passphrase", "", text, ""},
	}
}

func renamedTo(name string) func(value.Value) error {
	return func(v value.Value) error {
		if value.Truth(v) {
			return errors.New("the setting is now named " + name)
		}
		return nil
	}
}
