// Package ctl is the operator's side of a master: it publishes jobs and shows
// their results, copies files, and manages keys. It may import master, control,
// cli and the packages below them.
package ctl

import (
	"context"

	"brine/internal/config"
	"brine/internal/control"
	"brine/pubsub"
)

// Client is a connection to the master on this host, or to what stands in for it. It follows one job at a time.
type Client struct {
	// Printed takes what a runner prints while it runs.
	Printed func(text string)

	conn    *pubsub.Conn // nil with a standIn
	standIn StandIn
	news    chan news
}

// StandIn takes jobs to minions without a master.
type StandIn interface {
	// Publish is as control.Publish, with the two notices that follow it. A target that cannot be
	// decided at the start may begin as Queued, and end as Unmatched.
	Publish(ctx context.Context, request control.Publication, started func(control.Start), happened func(control.Event)) (control.Receipt, error)
	// Close waits for its connections to end.
	Close()
}

// Unmatched ends the part in a job of a minion that the target turns out not to match.
const Unmatched pubsub.Status = "unmatched"

// Through returns a client that has no master.
func Through(standIn StandIn) *Client {
	return &Client{standIn: standIn, news: make(chan news, newsBacklog)}
}

const newsBacklog = 256

// news is one of a job's notices.
type news struct {
	start *control.Start
	event control.Event
}

// Connect opens a connection.
func Connect(c *config.Config) (*Client, error) {
	client := &Client{news: make(chan news, newsBacklog)}
	var mux pubsub.Mux[*Client]
	pubsub.OnNotice(&mux, control.Started, (*Client).started)
	pubsub.OnNotice(&mux, control.Happened, (*Client).happened)
	pubsub.OnNotice(&mux, control.Printed, func(c *Client, text string) { c.Printed(text) })
	var err error
	client.conn, err = control.Dial(c, &mux, client)
	return client, err
}

func (c *Client) started(start control.Start)  { c.news <- news{start: &start} }
func (c *Client) happened(event control.Event) { c.news <- news{event: event} }

// Close hangs up. Jobs go on, but a batch starts no more minions.
func (c *Client) Close() {
	if c.standIn == nil {
		c.conn.Close()
		return
	}
	go func() {
		for range c.news { // of a job that nobody follows any more
		}
	}()
	c.standIn.Close()
}

// lost closes when the master is gone.
func (c *Client) lost() <-chan struct{} {
	if c.standIn != nil {
		return nil
	}
	return c.conn.Context().Done()
}

// Publish sends a job without waiting for results, or previews its target.
func (c *Client) Publish(ctx context.Context, request control.Publication) (control.Receipt, error) {
	if c.standIn != nil {
		return c.standIn.Publish(ctx, request, c.started, c.happened)
	}
	return control.Publish.Ask(ctx, c.conn, request)
}

// Run calls a runner.
func (c *Client) Run(ctx context.Context, call pubsub.Invocation) (pubsub.Result, error) {
	return control.Run.Ask(ctx, c.conn, call)
}
