package pubsub

import (
	"context"
	"errors"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"brine/internal/pack"
)

// connectedPair connects two ends in memory, so that a test in a bubble owns their clock.
func connectedPair(t *testing.T) (client, server *Conn) {
	near, far := net.Pipe()
	t.Cleanup(func() { time.Sleep(Heartbeat) })
	end := func(network net.Conn, socket Socket) *Conn {
		// A pipe has no buffer, and both ends of a handshake write first.
		c := must(OpenLocal(play(strings.Replace(dealerHandshake, "DEALER", map[Socket]string{Router: "DEALER", Dealer: "ROUTER"}[socket], 1)), socket))
		c.network, c.stream.Conn = network, network
		t.Cleanup(c.Close)
		return c
	}
	return end(near, Dealer), end(far, Router)
}

func TestHeartbeatsKeepAnIdleConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := connectedPair(t)
		client.keepAlive(Dealer)
		server.keepAlive(Router)
		go takeReplies(client)
		go takeReplies(server)
		time.Sleep(time.Hour)
		if err := context.Cause(server.Context()); err != nil {
			t.Error(err)
		}
	})
}

func TestASilentPeerIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := connectedPair(t)
		server.keepAlive(Router)
		go takeReplies(client)
		start := time.Now()
		if err := serveEcho(server); !errors.Is(err, ErrSilent) || time.Since(start) != Silence {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

func TestAPeersRequestsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := connectedPair(t)
		var started atomic.Int32
		var mux Mux[Nothing]
		gate := make(chan struct{})
		OnCall(&mux, echo, func(_ Nothing, v pack.Value) (pack.Value, error) {
			started.Add(1)
			<-gate
			return v, nil
		})
		go mux.Serve(server, Nothing{}) //nolint:errcheck // Ask reports it
		go takeReplies(client)
		var asking sync.WaitGroup
		for n := range MaxRequests + 2 {
			asking.Go(func() {
				if got, err := echo.Ask(t.Context(), client, pack.Value{byte(n)}); err != nil || got[0] != byte(n) {
					t.Errorf("request %d got %v, %v", n, got, err)
				}
			})
			synctest.Wait()
		}
		if started.Load() != MaxRequests {
			t.Errorf("%d are under way", started.Load())
		}
		close(gate)
		asking.Wait()
	})
}
