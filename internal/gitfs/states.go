package gitfs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/internal/mirror"
	"brine/internal/pattern"
	"brine/internal/value"
)

// states lays out the state tree from gitfs_remotes.
type states struct {
	*Remotes
	remotes []*stateRemote
}

type stateOptions struct {
	options
	Saltenv   value.Value `arg:"saltenv"`
	Whitelist []string    `arg:"saltenv_whitelist"`
	Blacklist []string    `arg:"saltenv_blacklist"`
	NoMapping bool        `arg:"disable_saltenv_mapping"`
	RefTypes  []string    `arg:"ref_types"`
}

// envOptions are what saltenv says of one environment.
type envOptions struct {
	Ref        string  `arg:"ref"`
	Root       *string `arg:"root"`
	Mountpoint *string `arg:"mountpoint"`
}

type stateRemote struct {
	stateOptions
	*origin
	envs            map[string]envOptions
	allowed, denied []func(env string) bool
}

// States reads gitfs_remotes, and returns their tree. It fetches nothing.
func (r *Remotes) States() (fileserver.Backend, error) {
	r.states = &states{Remotes: r}
	list, _ := r.config.Get("gitfs_remotes")
	if err := eachRemote(r.config, "gitfs_", list, r.states.addRemote); err != nil {
		return nil, fmt.Errorf("gitfs_remotes: %w", err)
	}
	return tree{r, r.states}, nil
}

func (t *states) addRemote(line string, o stateOptions) error {
	url, err := mirror.ParseURL(line)
	if err != nil {
		return err
	}
	remote := &stateRemote{stateOptions: o, envs: map[string]envOptions{}, allowed: matchers(o.Whitelist), denied: matchers(o.Blacklist)}
	remote.RefTypes = strings.Fields(strings.ToLower(strings.Join(commaSeparated(o.RefTypes), " ")))
	for _, kind := range remote.RefTypes {
		if kind != "branch" && kind != "tag" && kind != "sha" {
			return fmt.Errorf("ref_types takes branch, tag and sha, and not %s", kind)
		}
	}
	global, _ := t.config.Get("gitfs_saltenv")
	for _, list := range []value.Value{global, o.Saltenv} {
		if err := remote.readEnvs(list); err != nil {
			return fmt.Errorf("saltenv: %w", err)
		}
	}
	remote.Base = cmp.Or(remote.envs["base"].Ref, remote.Base)
	remote.origin, err = t.add(url, o.options)
	t.remotes = append(t.remotes, remote)
	return err
}

func matchers(expressions []string) (matches []func(string) bool) {
	for _, expression := range commaSeparated(expressions) {
		matches = append(matches, pattern.Either(expression))
	}
	return matches
}

// readEnvs lays a list of environments with their options over those that r has.
func (r *stateRemote) readEnvs(list value.Value) error {
	byEnv, err := joined(list)
	if err != nil {
		return err
	}
	lay := function.Declare(function.Info{Name: "an environment"}, func(old envOptions, o envOptions) (envOptions, error) {
		return envOptions{cmp.Or(o.Ref, old.Ref), cmp.Or(o.Root, old.Root), cmp.Or(o.Mountpoint, old.Mountpoint)}, nil
	})
	for key, items := range byEnv.All() {
		env := value.Str(key)
		given, err := joined(items)
		if err == nil {
			r.envs[env], err = lay.Call(r.envs[env], function.Args{Keywords: given})
		}
		if err != nil {
			return fmt.Errorf("%s: %w", env, err)
		}
	}
	return nil
}

func (r *stateRemote) exposes(env string) bool {
	matches := func(match func(string) bool) bool { return match(env) }
	return !slices.ContainsFunc(r.denied, matches) && (len(r.allowed) == 0 || slices.ContainsFunc(r.allowed, matches))
}

// findEnvs returns the environments that the remotes' branches, tags and options give.
func (t *states) findEnvs(s *snapshot) ([]string, error) {
	var all []string
	for _, remote := range t.remotes {
		h, err := s.of(remote.origin)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(remote.envsOf(h), func(env string) bool { return !remote.exposes(env) })...)
	}
	slices.Sort(all)
	return fileserver.BaseFirst(all), nil
}

func (r *stateRemote) envsOf(h heads) (envs []string) {
	mapped := map[string]bool{}
	for env, o := range r.envs {
		if o.Ref != "" {
			mapped[o.Ref], envs = true, append(envs, env)
		}
	}
	if mirror.IsID(r.Base) {
		envs = append(envs, "base")
	}
	for _, kind := range r.RefTypes {
		for name := range maps.Keys(h.ofKind(kind)) {
			if name == r.Base {
				envs = append(envs, "base")
			} else if !mapped[name] && !r.NoMapping {
				envs = append(envs, name)
			}
		}
	}
	return envs
}

// refOf returns the branch, tag or commit that an environment stands for, or "".
func (r *stateRemote) refOf(env string) string {
	switch {
	case r.AllSaltenvs != "":
		return r.AllSaltenvs
	case env == "base":
		return r.Base
	case r.NoMapping:
		return r.envs[env].Ref
	}
	return cmp.Or(r.envs[env].Ref, env)
}

func (t *states) envs(s *snapshot) ([]string, error) { return s.stateEnvs() }

func (t *states) mounts(s *snapshot, env string) (mounts []mount, err error) {
	envs, err := s.stateEnvs()
	if err != nil {
		return nil, err
	}
	known := slices.Contains(envs, env) || mirror.IsID(env)
	for _, remote := range t.remotes {
		ref := remote.refOf(env)
		if !known && remote.Fallback == "" || ref == "" || !remote.exposes(env) {
			continue
		}
		top, err := s.find(remote.origin, remote.RefTypes, ref, remote.Fallback)
		if err != nil {
			return nil, err
		}
		if o := remote.envs[env]; top.Kind == mirror.Folder {
			root, at := cmp.Or(o.Root, &remote.Root), cmp.Or(o.Mountpoint, &remote.Mountpoint)
			mounts = append(mounts, mount{remote.mirror, top, folderPath(*root), folderPath(*at)})
		}
	}
	return mounts, nil
}

// warnOfMissingBase points out the usual slip: a repository whose main branch is not named master.
func (t *states) warnOfMissingBase(fetched *origin) {
	if t == nil {
		return
	}
	branches, tags := fetched.mirror.Refs().Parse()
	for _, r := range t.remotes {
		if base := r.refOf("base"); r.origin == fetched && r.exposes("base") && branches[base]+tags[base]+r.Fallback == "" && !mirror.IsID(base) {
			t.log.Warn(fmt.Sprintf("%s has no branch or tag %s, so it adds nothing to the environment base; set gitfs_base, or the remote's base", r.url, base))
		}
	}
}
