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

// Client is a connection to the master on this host. It follows one job at a time.
type Client struct {
	// Printed takes what a runner prints while it runs.
	Printed func(text string)

	conn *pubsub.Conn
	news chan news
}

// news is one of a job's notices.
type news struct {
	start *control.Start
	event control.Event
}

// Connect opens a connection.
func Connect(c *config.Config) (*Client, error) {
	client := &Client{news: make(chan news, 256)}
	var mux pubsub.Mux[*Client]
	pubsub.OnNotice(&mux, control.Started, func(c *Client, start control.Start) { c.news <- news{start: &start} })
	pubsub.OnNotice(&mux, control.Happened, func(c *Client, event control.Event) { c.news <- news{event: event} })
	pubsub.OnNotice(&mux, control.Printed, func(c *Client, text string) { c.Printed(text) })
	var err error
	client.conn, err = control.Dial(c, &mux, client)
	return client, err
}

// Close hangs up. Jobs go on, but a batch starts no more minions.
func (c *Client) Close() { c.conn.Close() }

// Publish sends a job without waiting for results, or previews its target.
func (c *Client) Publish(ctx context.Context, request control.Publication) (control.Receipt, error) {
	return control.Publish.Ask(ctx, c.conn, request)
}

// Run calls a runner.
func (c *Client) Run(ctx context.Context, call pubsub.Invocation) (pubsub.Result, error) {
	return control.Run.Ask(ctx, c.conn, call)
}
