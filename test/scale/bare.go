package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"brine/keys"
	"brine/pubsub"
)

// The floor that the goals refer to: the same wire, with no keys, targets, jobs or store.
const (
	bareJob    pubsub.Notice[string] = "job"
	bareResult pubsub.Notice[string] = "result"
	barePing                         = "20270104120000000000 test.ping"
)

// serveBare prints its two addresses. Then, for each count on its standard
// input, it waits for that many subscribers, publishes, gathers, and prints a line.
func serveBare(dir string) {
	var mu sync.Mutex
	var subscribers []*pubsub.Conn
	var due sync.WaitGroup
	var mux pubsub.Mux[bool]
	pubsub.OnNotice(&mux, bareResult, func(bool, string) { due.Done() })
	listen := func(socket pubsub.Socket, handle func(*pubsub.Conn)) {
		listener := must((&net.ListenConfig{KeepAlive: -1}).Listen(context.Background(), "tcp", "127.0.0.1:0"))
		own := must(must(keys.LoadPair(dir, "master")).Certificate())
		go (&pubsub.Server{Socket: socket, Own: own, Handle: handle, Refused: func(_ string, err error) { log.Print(err) }}).Serve(listener)
		fmt.Println(listener.Addr())
	}
	listen(pubsub.Router, func(conn *pubsub.Conn) { _ = mux.Serve(conn, true) })
	listen(pubsub.Pub, func(conn *pubsub.Conn) {
		must(conn.AwaitSubscription())
		mu.Lock()
		defer mu.Unlock()
		subscribers = append(subscribers, conn)
	})
	for count := 0; ; fmt.Println() {
		if _, err := fmt.Scanln(&count); err != nil {
			return
		}
		for mu.Lock(); len(subscribers) < count; mu.Lock() {
			mu.Unlock()
			time.Sleep(time.Millisecond)
		}
		due.Add(count)
		job := bareJob.With(barePing)
		for _, conn := range subscribers {
			conn.Post(job)
		}
		mu.Unlock()
		due.Wait()
	}
}

func measureBare(dir string, count int) {
	master := exec.Command(must(os.Executable()), "-bare-master", dir)
	master.Stderr = os.Stderr
	in, out := must(master.StdinPipe()), bufio.NewScanner(must(master.StdoutPipe()))
	check(master.Start())
	line := func() string {
		out.Scan()
		return out.Text()
	}
	returnAddress, publishAddress := line(), line()
	own := must(must(keys.LoadPair(dir, "minion")).Certificate())
	var mux pubsub.Mux[*pubsub.Conn]
	pubsub.OnNotice(&mux, bareJob, func(results *pubsub.Conn, job string) { _ = results.Send(bareResult.With(job)) })
	connect := func() error {
		anyKey := func(keys.Public) error { return nil }
		results := must(pubsub.Dial(context.Background(), returnAddress, pubsub.Dealer, own, anyKey))
		jobs := must(pubsub.Dial(context.Background(), publishAddress, pubsub.Sub, own, anyKey))
		go mux.Serve(results, nil)  //nolint:errcheck // ends with the bare master
		go mux.Serve(jobs, results) //nolint:errcheck // likewise
		return jobs.Subscribe("")
	}
	reportTime("bare wire: all handshakes", timed(func() {
		var group errgroup.Group
		group.SetLimit(64)
		for range count {
			group.Go(connect)
		}
		check(group.Wait())
	}))
	reportTime("bare wire: publish and gather", median(func() {
		must(fmt.Fprintln(in, count))
		line()
	}))
	check(in.Close())
	check(master.Wait())
}
