package validate

import (
	"errors"
	"os"
	"slices"

	"brine/internal/config"
	"brine/internal/source"
)

// finding is a fault, before it is put into words.
type finding struct {
	err     error
	warning bool
	excuse  string     // why it is only a warning
	state   source.Pos // of the state that led to it, if any
	// losesData says that states or pillar are missing because of it, and so were not checked.
	losesData bool
	remote    string // of ext_pillar, if the fault is in one
	scope
}

// scope is what was being checked.
type scope struct {
	group    string // the files that were compiled together
	env      string
	inPillar bool
	// forOthers says that the top file gives these files to other minions only.
	forOthers bool
}

func (f *finding) soften(excuse string) {
	if !f.warning {
		f.warning, f.excuse = true, excuse
	}
}

// fault returns the outermost error that has a place, or else one at the finding's state.
func (f *finding) fault() source.Error {
	err := f.err
	for {
		placed, ok := errors.AsType[*source.Error](err)
		if !ok {
			return source.Error{Pos: f.state, Err: err}
		}
		if err = placed.Err; placed.Pos.File != "" {
			return *placed
		}
	}
}

// identity is the same for one fault, however it was reached.
type identity struct {
	pos      source.Pos
	inPillar bool
	message  string
}

func (f *finding) identity() identity {
	fault := f.fault()
	return identity{fault.Pos, f.inPillar, fault.Err.Error()}
}

func settingFindings(review config.Review) (findings []*finding) {
	for _, err := range slices.Concat(review.Unread, review.Faults) {
		findings = append(findings, &finding{err: err})
		if errors.Is(err, os.ErrPermission) {
			findings[len(findings)-1].soften("The default settings were taken in its place.")
		}
	}
	for _, unknown := range review.Unknown {
		findings = append(findings, &finding{err: unknown.Fault(), warning: true})
	}
	return findings
}
