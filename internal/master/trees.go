package master

import treeset "brine/internal/trees"

// trees are where states and pillar come from.
type trees struct{ tree *treeset.Trees }

func (m *master) openTrees() (err error) {
	if m.tree, err = treeset.Open(m.config, m.log); err == nil {
		m.tree.Git.Follow(m.ctx)
	}
	return err
}
