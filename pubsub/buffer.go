package pubsub

import "sync"

// Buffers are pooled, so that an idle connection holds none and a large file makes no garbage.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func borrow() *[]byte { return buffers.Get().(*[]byte) }

func giveBack(buffer *[]byte) {
	if *buffer = (*buffer)[:0]; cap(*buffer) <= maxFrame {
		buffers.Put(buffer)
	}
}
