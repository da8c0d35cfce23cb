package master

import (
	"brine/internal/extpillar"
	"brine/internal/fileserver"
)

// trees are where states and pillar come from.
type trees struct {
	stateTree  *fileserver.Roots
	pillarTree *fileserver.Roots
	sources    []extpillar.Source
}

func (m *master) openTrees() (err error) {
	if m.stateTree, err = fileserver.NewRoots(m.config, "file_roots"); err != nil {
		return err
	}
	if m.pillarTree, err = fileserver.NewRoots(m.config, "pillar_roots"); err != nil {
		return err
	}
	m.sources, err = extpillar.New(m.config)
	return err
}
