package minion

import (
	"context"
	"io"

	"brine/internal/fileserver"
	"brine/pubsub"
)

// window is how many pieces of a file are on their way at once.
const window = 8

// A transfer reads a large file from the master piece by piece, in bounded memory.
type transfer struct {
	request func(offset int64) <-chan piece
	cancel  context.CancelFunc
	size    int64
	asked   int64
	due     []<-chan piece
	unread  []byte
}

type piece struct {
	data []byte
	err  error
}

func download(ctx context.Context, r *remote, file fileserver.File) io.ReadCloser {
	ctx, cancel := context.WithCancel(ctx)
	return &transfer{cancel: cancel, size: file.Size, request: func(offset int64) <-chan piece {
		arrival := make(chan piece, 1)
		go func() {
			data, err := ask(ctx, r, pubsub.ReadFile, pubsub.Span{Ref: file.Ref, Offset: offset})
			arrival <- piece{data, err}
		}()
		return arrival
	}}
}

func (t *transfer) Read(p []byte) (int, error) {
	for len(t.unread) == 0 {
		for ; len(t.due) < window && t.asked < t.size; t.asked += pubsub.MaxSpan {
			t.due = append(t.due, t.request(t.asked))
		}
		if len(t.due) == 0 {
			return 0, io.EOF
		}
		next := <-t.due[0]
		if t.due, t.unread = t.due[1:], next.data; next.err != nil {
			return 0, next.err
		}
	}
	n := copy(p, t.unread)
	t.unread = t.unread[n:]
	return n, nil
}

func (t *transfer) Close() error {
	t.cancel()
	return nil
}
