package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"brine/internal/control"
	"brine/internal/ctl"
)

// safetyFlags turn a job for many minions into a batch.
type safetyFlags struct {
	limit int
	size  string
}

func (s *safetyFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.IntVar(&s.limit, "batch-safe-limit", 0, "run as a batch if at least this `number` of minions match; below 2, never")
	flags.StringVar(&s.size, "batch-safe-size", "8", "the `size` of that batch")
}

// propose gives a job without a batch one that decide may take away, so that its flags are checked as a batch's.
func (s *safetyFlags) propose(pace *paceFlags) (proposed bool) {
	if proposed = s.limit > 1 && pace.Batch == ""; proposed {
		pace.Batch = s.size
	}
	return proposed
}

func (s *safetyFlags) decide(ctx context.Context, client *ctl.Client, request *control.Publication) error {
	preview := *request
	preview.Preview = true
	receipt, err := client.Publish(ctx, preview)
	if len(receipt.Minions) < s.limit {
		request.Pace.Batch = ""
	} else {
		fmt.Fprintln(os.Stderr, "NOTICE: Too many minions targeted, switching to batch execution.")
	}
	return err
}
