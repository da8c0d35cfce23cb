package webserver_test

import (
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"brine/internal/master/webserver"
)

const moment = 50 * time.Millisecond

// serve returns a function that connects to a new server, and sends it a text.
func serve(t *testing.T, limits webserver.Limits, handler http.HandlerFunc) func(text string) net.Conn {
	address, err := webserver.Server{Handler: handler, Limits: limits, Log: slog.New(slog.DiscardHandler)}.Start(t.Context(), "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) net.Conn {
		conn, err := net.Dial("tcp", address.String())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		_ = conn.SetDeadline(time.Now().Add(time.Minute))
		_, _ = io.WriteString(conn, text)
		return conn
	}
}

func TestAClientThatStopsSendingIsDropped(t *testing.T) {
	send := serve(t, webserver.Limits{Connections: 9, Headers: moment, Request: moment, Stall: time.Hour}, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.ReadAll(r.Body)
	})
	for _, text := range []string{"", "GET / HTTP/1.1\r\n", "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nhalf"} {
		if _, err := io.ReadAll(send(text)); os.IsTimeout(err) {
			t.Errorf("%q: the connection stays open", text)
		}
	}
}

func TestAClientThatStopsReadingIsDropped(t *testing.T) {
	limits, failed := webserver.Usual(), make(chan error)
	limits.Stall = moment
	serve(t, limits, func(w http.ResponseWriter, _ *http.Request) {
		var err error
		for err == nil {
			_, err = w.Write(make([]byte, 1<<20))
		}
		failed <- err
	})("GET / HTTP/1.0\r\n\r\n")
	if err := <-failed; !os.IsTimeout(err) {
		t.Error(err)
	}
}

func TestConnectionsAreLimited(t *testing.T) {
	send := serve(t, webserver.Limits{Connections: 1, Stall: time.Hour}, func(http.ResponseWriter, *http.Request) {})
	served := func() bool {
		answer, _ := io.ReadAll(send("GET / HTTP/1.0\r\n\r\n"))
		return strings.Contains(string(answer), "200 OK")
	}
	first := send("")
	if served() {
		t.Error("a second connection is served")
	}
	for first.Close(); !served(); {
		time.Sleep(moment)
	}
}
