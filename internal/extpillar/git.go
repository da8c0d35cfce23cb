package extpillar

import (
	"brine/internal/config"
	"brine/internal/gitfs"
	"brine/internal/render"
	"brine/internal/value"
	"brine/modules"
	"brine/pillar"
)

// gitTrees returns the trees of an entry for the minion of h. They are read beside h's own
// files, so the pillar is pinned with its job, and cached until a file that it read changes.
func gitTrees(entry *gitfs.Pillar, h *modules.Host, pillarenv string) (trees []pillar.Tree) {
	for _, tree := range entry.Trees(pillarenv, h.Config.Text("saltenv")) {
		inGit := *h
		inGit.Files, inGit.Saltenv = h.Files.Beside(tree.Files), tree.Env
		trees = append(trees, pillar.Tree{Name: tree.Name, NewRenderer: RendererOn(&inGit)})
	}
	return trees
}

// RendererOn returns the NewRenderer of a pillar.Request whose files are those of h.
func RendererOn(h *modules.Host) func(visible *value.Map) *render.Renderer {
	return func(visible *value.Map) *render.Renderer {
		return h.WithPillar(func() (*value.Map, error) { return visible, nil }).Renderer()
	}
}

// SplitGit parts the entries of ext_pillar into those of git, which are only files, and the others.
func SplitGit(c *config.Config) (git, others []value.Value) {
	setting, _ := c.Get("ext_pillar")
	for _, item := range value.Listed(setting) {
		if named, _ := item.(*value.Map); named.Has("git") {
			git = append(git, item)
		} else {
			others = append(others, item)
		}
	}
	return git, others
}
