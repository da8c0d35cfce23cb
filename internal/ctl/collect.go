package ctl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"brine/internal/control"
	"brine/internal/output"
	"brine/internal/value"
	"brine/pubsub"
	"brine/targeting"
)

// collector is the observer that keeps each minion's result.
type collector map[string]pubsub.Result

// Collect publishes a job, and returns the result of each target once all have ended. With no target, the error is ErrNoMatch.
func (c *Client) Collect(ctx context.Context, request control.Publication) (map[string]pubsub.Result, error) {
	results := collector{}
	return results, c.follow(ctx, request, results)
}

func (c collector) ended(minion string, result pubsub.Result) error {
	c[minion] = result
	return nil
}

func (collector) happened(event control.Event) {
	if event.Note != "" {
		fmt.Fprintln(os.Stderr, output.Escape(event.Note))
	}
}

func (collector) started(*tally) {}
func (collector) idle() error    { return nil }

// Ask runs a job on the one minion with this id. What it answers in a failure becomes the error.
func (c *Client) Ask(ctx context.Context, minion string, request control.Publication) (value.Value, error) {
	request.Job.Target, request.Job.TargetKind = minion, targeting.List
	results, err := c.Collect(ctx, request)
	if err != nil {
		return nil, err
	}
	result, targeted := results[minion]
	if !targeted {
		return nil, ErrNoMatch
	}
	answer := control.Answer(result)
	if result.Status != pubsub.Returned || result.Code != 0 {
		return nil, errors.New(strings.TrimPrefix(strings.Join(value.Strs(value.Listed(answer)), "\n"), "ERROR: "))
	}
	return answer, nil
}
