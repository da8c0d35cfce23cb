package git

import (
	"slices"
	"strings"

	"brine/internal/argv"
	"brine/internal/textedit"
	"brine/internal/value"
)

// Refs maps the full names of refs to object ids.
type Refs map[string]string

func parseRefs(listing string) Refs {
	refs := Refs{}
	for _, line := range textedit.FilledLines(listing) {
		if fields := strings.Fields(line); len(fields) == 2 {
			refs[fields[1]] = fields[0]
		}
	}
	return refs
}

// RemoteRefs lists a remote's refs, or those that match patterns.
func (r Repo) RemoteRefs(options []string, remote string, patterns ...string) (Refs, error) {
	result, err := r.Contact(slices.Concat([]string{"ls-remote"}, options, []string{"--", remote}, patterns)...)
	return parseRefs(result.Stdout), err
}

// LocalRefs lists the repository's refs as RemoteRefs would, with HEAD if that names a commit.
func (r Repo) LocalRefs() (Refs, error) {
	listing, _, err := r.Ask("show-ref", "--head", "--dereference")
	return parseRefs(listing), err
}

// Commit returns the full id of the commit that rev names, or "".
func (r Repo) Commit(rev string) (string, error) {
	if err := argv.CheckOperands(rev); err != nil {
		return "", err
	}
	id, _, err := r.Ask("rev-parse", "--verify", "--quiet", rev+"^{commit}")
	return id, err
}

// Branch returns the branch that is checked out, or "".
func (r Repo) Branch() (string, error) {
	ref, _, err := r.Ask("symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, "refs/heads/"), err
}

// Edited says whether tracked files have changes that are not committed.
func (r Repo) Edited() (bool, error) {
	status, err := r.Run("status", "--porcelain", "--untracked-files=no", "--ignore-submodules=untracked")
	return status != "", err
}

// HasOwnCommits says whether rev reaches a commit that none of the others does. They may be options such as --remotes.
func (r Repo) HasOwnCommits(rev string, others ...string) (bool, error) {
	first, err := r.Run(slices.Concat([]string{"rev-list", "--max-count=1", rev, "--not"}, others, []string{"--"})...)
	return first != "", err
}

func (r Repo) status() (*value.Map, error) {
	listing, err := r.Run("status", "--porcelain", "-z")
	files := value.NewMap(0)
	for entries := strings.Split(listing, "\x00"); len(entries) > 1; entries = entries[1:] {
		state, name := strings.TrimSpace(entries[0][:2]), entries[0][3:]
		if strings.ContainsAny(state, "RC") {
			entries = entries[1:] // the old name
		}
		if word := map[string]string{"M": "modified", "A": "new", "D": "deleted", "??": "untracked"}[state]; word != "" {
			state = word
		}
		files.Set(state, value.NewList(append(value.Listed(files.At(state)), value.String(name))...))
	}
	return files, err
}

func (r Repo) remotes(redact bool) (map[string]map[string]string, error) {
	listing, err := r.Run("remote", "--verbose")
	if redact {
		listing = Redact(listing)
	}
	remotes := map[string]map[string]string{}
	for _, line := range textedit.FilledLines(listing) {
		name, rest, _ := strings.Cut(line, "\t")
		for _, use := range []string{"fetch", "push"} {
			if location, _, found := strings.Cut(rest, " ("+use+")"); found {
				if remotes[name] == nil {
					remotes[name] = map[string]string{}
				}
				remotes[name][use] = location
			}
		}
	}
	return remotes, err
}
