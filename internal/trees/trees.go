// Package trees opens all that a configuration names as the sources of states
// and pillar. It may import extpillar, gitfs, fileserver and the packages below them.
package trees

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"

	"brine/internal/config"
	"brine/internal/extpillar"
	"brine/internal/fileserver"
	"brine/internal/gitfs"
	"brine/internal/value"
)

// Trees are where states and pillar come from. Goroutines may share them. To
// read both at the same commits, give their views one context from fileserver.WithPin.
type Trees struct {
	States  fileserver.Backend // every backend of fileserver_backend
	Pillar  *fileserver.Roots  // pillar_roots
	Sources []extpillar.Source // ext_pillar
	// Roots and GitFS are the backends of States. One that is not switched on is nil.
	Roots *fileserver.Roots
	GitFS fileserver.Backend
	Git   *gitfs.Remotes
	stack fileserver.Stack
}

// Open checks the settings of a master or a minion. It runs and writes nothing:
// git remotes are fetched into cachedir when a tree is first read.
func Open(c *config.Config, log *slog.Logger) (*Trees, error) { return open(c, log, c.DataPath("git")) }

// OpenForUser is Open for an operator's command. Its copies of git remotes lie in the user's own
// cache folder, because the daemon's may be closed to the user, or the user's files to the daemon.
func OpenForUser(c *config.Config, log *slog.Logger) (*Trees, error) {
	cache, err := os.UserCacheDir()
	if err != nil { // no HOME
		return Open(c, log)
	}
	return open(c, log, filepath.Join(cache, "brine", "git"))
}

func open(c *config.Config, log *slog.Logger, cache string) (*Trees, error) {
	t := &Trees{Git: gitfs.New(c, log, cache)}
	var pillarErr, sourceErr error
	t.Pillar, pillarErr = fileserver.NewRoots(c, "pillar_roots")
	t.Sources, sourceErr = extpillar.New(c, t.Git)
	stateErr := t.openStates(c)
	if remotes, _ := c.Get("gitfs_remotes"); value.Truth(remotes) && t.GitFS == nil && stateErr == nil {
		log.Warn("gitfs_remotes has no effect until fileserver_backend lists gitfs")
	}
	return t, errors.Join(stateErr, pillarErr, sourceErr)
}

func (t *Trees) openStates(c *config.Config) error {
	for _, name := range c.Texts("fileserver_backend") {
		var err error
		if name == "roots" && t.Roots == nil {
			t.Roots, err = fileserver.NewRoots(c, "file_roots")
			t.stack = append(t.stack, t.Roots)
		} else if name != "roots" && t.GitFS == nil {
			t.GitFS, err = t.Git.States()
			t.stack = append(t.stack, t.GitFS)
		}
		if err != nil {
			return err
		}
	}
	if t.States = t.stack; len(t.stack) == 1 {
		t.States = t.stack[0]
	}
	return nil
}

// Locate returns the path on this host of a file of the state tree, or "" if no folder serves it.
func (t *Trees) Locate(ctx context.Context, ref fileserver.Ref) string {
	if _, backend, _ := t.stack.Find(ctx, ref); backend != fileserver.Backend(t.Roots) {
		return ""
	}
	return t.Roots.Locate(ref)
}
