package ctl

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"brine/internal/cli"
	"brine/internal/program"
	"brine/internal/value"
	"brine/pubsub"
)

// NoSuchMinion returns the error for an id that the master does not know. Its exit status is cli.NoMatch.
func NoSuchMinion(id string) error {
	return cli.NoMatch.Because(fmt.Errorf("no accepted minion has the id %s; '%s -L' lists them", id, program.Command("ctl key")))
}

// TrustedGrains returns the grains that the master renders a minion's pillar with.
func (c *Client) TrustedGrains(ctx context.Context, id string) (*value.Map, error) {
	result, err := c.Run(ctx, pubsub.Invocation{Function: "cache.grains", Words: []string{"tgt=" + id, "tgt_type=list"}})
	if err != nil {
		return nil, err
	}
	byID, err := result.Value.UnpackMap()
	grains, known := byID.At(id).(*value.Map)
	if err == nil && !known {
		err = cli.NoMatch.Because(fmt.Errorf("the master has no grains of %s; is that the id of an accepted minion that has connected once?", id))
	}
	return grains, err
}

// Explanation puts the answer of the runner pillar.explain into words.
func Explanation(answer value.Value) string {
	fields, _ := answer.(*value.Map)
	var text strings.Builder
	if fields.Has("value") {
		fmt.Fprintf(&text, "%s = %s\n", value.Str(fields.At("key")), value.Repr(fields.At("value")))
	} else {
		fmt.Fprintf(&text, "%s is not in the pillar: a later file replaced what held it\n", value.Str(fields.At("key")))
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, item := range value.Listed(fields.At("sources")) {
		from, _ := item.(*value.Map)
		text := func(key string) string { return value.Str(from.At(key)) }
		place := fmt.Sprintf("%s:%s (%s)", text("file"), text("line"), text("env"))
		if text("env") == "" { // it is from no tree
			place = text("source")
		} else if from.Has("source") {
			place += " of " + text("source")
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\n", text("effect"), place, value.Repr(from.At("value")))
	}
	_ = table.Flush() // a Builder takes everything
	return text.String()
}
