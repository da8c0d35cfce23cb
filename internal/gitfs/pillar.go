package gitfs

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/mirror"
	"brine/internal/value"
)

// anyEnv, as a branch or an env, stands for the job's pillarenv.
const anyEnv = "__env__"

// Pillar is one "git" entry of ext_pillar.
type Pillar struct {
	*Remotes
	remotes []*pillarRemote
}

type pillarOptions struct {
	options
	Env string `arg:"env"`
}

type pillarRemote struct {
	pillarOptions
	*origin
	branch string
	line   string // as the setting has it, without credentials
}

// AddPillar reads the remotes of an entry. It fetches nothing.
func (r *Remotes) AddPillar(list value.Value) (*Pillar, error) {
	p := &Pillar{Remotes: r}
	r.pillars = append(r.pillars, p)
	if _, isList := list.(*value.List); !isList {
		return nil, errors.New("git takes a list of remotes, each as in '- main https://example.com/pillar.git'")
	}
	return p, eachRemote(r.config, "git_pillar_", list, p.addRemote)
}

func (p *Pillar) addRemote(line string, o pillarOptions) error {
	branch, address, named := strings.Cut(strings.Replace(line, "\t", " ", 1), " ")
	if !named {
		branch, address = p.config.Text("git_pillar_branch"), line
	}
	url, err := mirror.ParseURL(strings.TrimSpace(address))
	if err != nil {
		return err
	}
	remote := &pillarRemote{pillarOptions: o, branch: branch, line: url.String()}
	if named {
		remote.line = branch + " " + remote.line
	}
	remote.origin, err = p.add(url, o.options)
	p.remotes = append(p.remotes, remote)
	return err
}

// target returns the branch or tag to read for a job that wants some environment, and the environment that it gives.
func (r *pillarRemote) target(wanted string) (ref, env string) {
	ref = r.branch
	switch {
	case ref == anyEnv && r.AllSaltenvs != "":
		return r.AllSaltenvs, wanted
	case ref == anyEnv && wanted == "base":
		ref = r.Base
	case ref == anyEnv:
		ref = wanted
	}
	switch {
	case r.Env == anyEnv:
		return ref, wanted
	case ref == r.Base:
		return ref, cmp.Or(r.Env, "base")
	}
	return ref, cmp.Or(r.Env, ref)
}

// PillarTree is a remote with a top file of its own, and what its files may include.
type PillarTree struct {
	Name  string
	Env   string
	Files fileserver.Source // its one environment is Env, or it has none if the remote has no branch for the job
}

// Trees returns what to compile, in order, for a job with a pillarenv and a saltenv, either of which may be "".
func (p *Pillar) Trees(pillarenv, saltenv string) (trees []PillarTree) {
	wanted := cmp.Or(pillarenv, saltenv, "base")
	for _, remote := range p.remotes {
		if ref, env := remote.target(wanted); folderPath(remote.Mountpoint) == "" && (pillarenv == "" || env == pillarenv) {
			trees = append(trees, PillarTree{ref + " " + remote.url.String(), env, tree{p.Remotes, pillarLayout{p, remote, wanted}}})
		}
	}
	return trees
}

// pillarLayout is a remote above the others of its environment.
type pillarLayout struct {
	entry  *Pillar
	own    *pillarRemote
	wanted string
}

func (l pillarLayout) envs(s *snapshot) ([]string, error) {
	own, err := l.own.mounts(s, l.wanted)
	if len(own) == 0 {
		return []string{}, err
	}
	_, env := l.own.target(l.wanted)
	return []string{env}, nil
}

func (l pillarLayout) mounts(s *snapshot, env string) ([]mount, error) {
	if _, own := l.own.target(l.wanted); env != own {
		return nil, nil
	}
	mounts, err := l.own.mounts(s, l.wanted)
	if err != nil || !l.entry.config.Bool("git_pillar_includes") {
		return mounts, err
	}
	for _, other := range l.entry.remotes {
		if _, given := other.target(l.wanted); other != l.own && given == env {
			more, err := other.mounts(s, l.wanted)
			if err != nil {
				return nil, err
			}
			mounts = append(mounts, more...)
		}
	}
	return mounts, nil
}

// mounts returns the remote's commit, or none if it follows the job's environment and has no such branch.
func (r *pillarRemote) mounts(s *snapshot, wanted string) ([]mount, error) {
	ref, _ := r.target(wanted)
	top, err := s.find(r.origin, []string{"branch", "tag"}, ref, r.Fallback)
	switch {
	case err != nil:
		return nil, err
	case top.Kind == mirror.Folder:
	case r.branch != anyEnv || r.AllSaltenvs != "":
		return nil, fmt.Errorf("%s has no branch or tag %s", r.url, ref)
	case wanted == "base":
		return nil, fmt.Errorf("%s has no branch or tag %s for the environment base; set git_pillar_base, or the remote's base", r.url, ref)
	default:
		return nil, nil
	}
	m := mount{r.mirror, top, folderPath(r.Root), folderPath(r.Mountpoint)}
	root, err := m.find(m.at)
	if err == nil && root.Kind != mirror.Folder {
		err = fmt.Errorf("%s of %s has no folder %s, which is its root", ref, r.url, m.root)
	}
	return []mount{m}, err
}
