package engine

import (
	"fmt"

	"brine/internal/value"
)

// checkOutcome lets check_cmd decide whether the state has succeeded.
func (c *call) checkOutcome() {
	commands, given := c.global("check_cmd")
	if !given {
		return
	}
	for _, command := range value.Listed(commands) {
		succeeded, err := c.succeeds(command, value.NewMap(0))
		switch {
		case err != nil:
			c.fail(fmt.Errorf("check_cmd: %w", err))
			return
		case !succeeded:
			c.Status, c.Comment = Failed, "check_cmd determined the state failed"
			return
		}
		c.Status, c.Comment = Succeeded, "check_cmd determined the state succeeded"
	}
}
