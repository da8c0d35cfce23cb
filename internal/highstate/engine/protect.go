package engine

import (
	"brine/internal/function"
	"brine/internal/highstate/subject"
	"brine/internal/source"
)

// protect follows the global argument protect. It comes before the step, so
// that a state can release what it removes.
func (c *call) protect() error {
	given, _ := c.global("protect")
	if given == nil || c.withheld {
		return nil
	}
	var on bool
	if err := function.Convert(&on, given); err != nil {
		return source.Errorf(c.pos("protect"), "protect: %w", err)
	}
	things := subject.Of(c.node.Chunk)
	if on && things == nil {
		return source.Errorf(c.pos("protect"), "protect is for the states of files, folders, packages, users, groups and databases, and %s is none", c.node.FullName())
	}
	if !on {
		c.released = things
	}
	if c.preview || c.contingent {
		return nil
	}
	changed, err := c.protected.Set(things, c.node.ID, on)
	if changed && err == nil {
		c.Protects = &on
	}
	return err
}
