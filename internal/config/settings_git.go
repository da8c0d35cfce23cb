package config

import (
	"errors"
	"slices"

	"brine/internal/value"
)

var gitSettings = slices.Concat(remoteSettings("gitfs_"), remoteSettings("git_pillar_"), []setting{
	{"fileserver_backend", "", oneOf("roots", "gitfs", "git"), []string{"roots"}, "Where the state tree comes from, in order: roots and gitfs."},
	{"git_fetch_timeout", "", number, 300, "Seconds for one fetch from a remote."},

	{"gitfs_remotes", "", anything, nil, "The repositories of the state tree."},
	{"gitfs_mountpoint", "", text, "", "The folder of the tree in which they appear."},
	{"gitfs_saltenv", "", anything, nil, "The ref, root or mountpoint of single environments."},
	{"gitfs_saltenv_whitelist", "", texts, nil, "The only environments to serve from git."},
	{"gitfs_saltenv_blacklist", "", texts, nil, "Environments not to serve from git."},
	{"gitfs_env_whitelist", "", renamedTo("gitfs_saltenv_whitelist"), nil, "Refused: now gitfs_saltenv_whitelist."},
	{"gitfs_env_blacklist", "", renamedTo("gitfs_saltenv_blacklist"), nil, "Refused: now gitfs_saltenv_blacklist."},
	{"gitfs_disable_saltenv_mapping", "", truth, false, "Serve only base and the environments of gitfs_saltenv."},
	{"gitfs_ref_types", "", texts, []string{"branch", "tag", "sha"}, "Which of branch, tag and sha can be environments."},

	{"git_pillar_branch", "", text, "master", "The branch of a pillar remote that names none."},
	{"git_pillar_env", "", text, "", "The environment of pillar remotes; by default their branch's."},
	{"git_pillar_includes", "", truth, true, "Files of one remote may include those of another."},
})

// remoteSettings are the defaults that remotes of states and of pillar both have.
func remoteSettings(prefix string) []setting {
	return []setting{
		{prefix + "base", "", text, "master", "The branch that is the environment base."},
		{prefix + "root", "", text, "", "The folder of a repository to serve."},
		{prefix + "fallback", "", text, "", "The ref for an environment that a repository lacks."},
		{prefix + "refspecs", "", texts, nil, "What to fetch; by default all branches and tags."},
		{prefix + "update_interval", "", number, 60, "Seconds between two fetches."},
		{prefix + "ssl_verify", "", truth, true, "Check the certificate of an HTTPS remote."},
		{prefix + "insecure_auth", "", truth, false, "Allow a password over plain HTTP."},
		{prefix + "user", "", text, "", "The user at an HTTP remote."},
		{prefix + "password", "", text, "", "That user's password."},
		{prefix + "privkey", "", text, "", "The private key for an SSH remote."},
		{prefix + "pubkey", "", text, "", "Its public key."},
		{prefix + "passphrase", "", text, "", "Its passphrase."},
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
