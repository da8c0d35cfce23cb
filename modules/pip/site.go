package pip

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"brine/modules"
	"brine/modules/pip/pep508"
)

// Site is the packages that one Python sees at one moment. It is never changed.
type Site struct {
	packages  map[string]Package // by normal name
	variables map[string]string  // of markers
	watched   []string
	stamp     string
}

// sites are the listings that a job has made.
type sites struct {
	sync.Mutex
	byEnv map[string]*Site
}

// describeScript runs on Python 2 and 3, and starts far sooner than pip.
const describeScript = `
import sys
sys.path[:] = [p for p in sys.path if p]
import os, platform, site
system, _, release, version, machine = os.uname()
for pair in [("path", p) for p in sys.path] + [
    ("watch", getattr(site, "USER_SITE", None) or ""), ("os_name", os.name), ("sys_platform", sys.platform),
    ("platform_system", system), ("platform_release", release), ("platform_version", version), ("platform_machine", machine),
    ("python_version", "%d.%d" % sys.version_info[:2]), ("python_full_version", platform.python_version()),
    ("implementation_version", platform.python_version()), ("implementation_name", platform.python_implementation().lower()),
    ("platform_python_implementation", platform.python_implementation())]:
    print("%s=%s" % pair)
`

// Site returns the installed packages, or those in the folder target if that is
// not "". A job lists them again only if one of their folders has changed.
func (e Env) Site(h *modules.Host, target string) (*Site, error) {
	python, _, err := e.programs(h)
	if err != nil {
		return nil, err
	}
	known := modules.Shared[sites](h)
	known.Lock()
	defer known.Unlock()
	pythonPath, _ := h.Process.Env.Lookup("PYTHONPATH")
	key := fmt.Sprintf("%q", []any{python, e.User, h.Process.RunAs, e.Cwd, e.EnvVars.Entries(), pythonPath, target})
	if site := known.byEnv[key]; site != nil && site.stamp == site.currentStamp() {
		return site, nil
	}
	description, err := h.Output(e.command(append(python, "-B", "-c", describeScript), nil))
	if err != nil {
		return nil, err
	}
	if known.byEnv == nil {
		known.byEnv = map[string]*Site{}
	}
	known.byEnv[key] = readSite(description, e.absolute(target))
	return known.byEnv[key], nil
}

func (e Env) absolute(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(e.dir(), path)
}

func readSite(description, target string) *Site {
	s := &Site{packages: map[string]Package{}, variables: map[string]string{}}
	var folders []string
	for line := range strings.SplitSeq(description, "\n") {
		name, text, _ := strings.Cut(line, "=")
		if s.variables[name] = text; name == "path" {
			folders = append(folders, text)
		}
	}
	if target != "" {
		folders = []string{target}
	}
	s.watched = append([]string{s.variables["watch"]}, folders...)
	s.stamp = s.currentStamp()
	for _, folder := range folders {
		for _, p := range packagesIn(folder) {
			if _, shadowed := s.Find(p.Name); !shadowed {
				s.packages[pep508.Normal(p.Name)] = p
			}
		}
	}
	return s
}

func (s *Site) currentStamp() string {
	var stamp []byte
	for _, folder := range s.watched {
		if info, err := os.Stat(folder); err == nil {
			stamp = fmt.Appendln(stamp, folder, info.ModTime().UnixNano())
		}
	}
	return string(stamp)
}

// Find returns a package by any spelling of its name.
func (s *Site) Find(name string) (Package, bool) {
	p, found := s.packages[pep508.Normal(name)]
	return p, found
}

// Versions returns the version of each package.
func (s *Site) Versions() map[string]string {
	versions := make(map[string]string, len(s.packages))
	for _, p := range s.packages {
		versions[p.Name] = p.Version
	}
	return versions
}

// PythonVersion returns the interpreter's version.
func (s *Site) PythonVersion() string { return s.variables["python_full_version"] }
