package pubsub

import (
	"container/list"
	"sync"
)

// Lobby bounds the peers that have yet to show a right to stay. When it is full
// the oldest goes, so those that linger cannot lock out one that passes quickly.
type Lobby struct {
	mu      sync.Mutex
	waiting list.List // of func(), oldest first
}

// Enter adds a peer with the way to drop it, and keeps at most limit peers. Leave may be called more than once.
func (l *Lobby) Enter(limit int, drop func()) (leave func()) {
	l.mu.Lock()
	entry := l.waiting.PushBack(drop)
	l.mu.Unlock()
	l.dropOldest(limit)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.waiting.Remove(entry)
	}
}

func (l *Lobby) dropOldest(allowed int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiting.Len() > allowed {
		l.waiting.Remove(l.waiting.Front()).(func())()
	}
}

// Len counts the peers.
func (l *Lobby) Len() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.waiting.Len()
}
