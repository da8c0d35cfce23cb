package pubsub

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"brine/internal/pack"
	"brine/keys"
)

func TestAKeyHasOneLargeMessageAtATime(t *testing.T) {
	p, shared := listen(t, Router), newCertificate(t)
	var underWay atomic.Int32
	var mux Mux[Nothing]
	OnCall(&mux, echo, func(Nothing, pack.Value) (pack.Value, error) {
		defer underWay.Add(-1)
		if underWay.Add(1) > 1 {
			t.Error("two were under way")
		}
		time.Sleep(20 * time.Millisecond) // lets the others arrive, if they can
		return nil, nil
	})
	large := pack.Value(pack.Marshal(nil, strings.Repeat("x", 2*MaxRequest)))
	var senders sync.WaitGroup
	for n := range 4 {
		client, server := must(Dial(t.Context(), p.address, Dealer, shared, func(keys.Public) error { return nil })), <-p.peers
		t.Cleanup(client.Close)
		server.Trust()
		go mux.Serve(server, Nothing{}) //nolint:errcheck // Ask reports it
		go takeReplies(client)
		if n == 0 { // one that breaks off its message must not keep the turn
			header := []byte{flagMore | flagLong, 0, 0, 0, 0, 0, maxFrame >> 16, 0, 0}
			must(client.stream.Conn.Write(append(append(header, make([]byte, maxFrame)...), header...)))
			client.Close()
			continue
		}
		for range 2 {
			senders.Go(func() {
				if _, err := echo.Ask(t.Context(), client, large); err != nil {
					t.Error(err)
				}
			})
		}
	}
	senders.Wait()
}
