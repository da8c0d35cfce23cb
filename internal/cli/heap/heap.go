// Package heap fits the garbage collector to programs whose heap is small and
// whose work comes in bursts. It imports nothing of Brine's.
package heap

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// headroom is what a busy program may allocate between collections, however little it keeps.
	// With the runtime's own smallest heap, collecting takes half of a highstate's time.
	headroom     = 16 << 20
	smallestHeap = 4 << 20
	// restTime is how long after its last collection a program counts as idle.
	restTime = 3 * time.Second
	// leastGain is the least memory that is worth a collection.
	leastGain = 1 << 20
)

// Govern collects less often during a burst of work, and afterwards gives the system back
// what the runtime would keep for minutes. It wakes only after a collection, and ends with ctx.
func Govern(ctx context.Context) {
	var rested <-chan time.Time
	var usual int // as GOGC says; negative when it is off
	for collected := nextCollection(); ; {
		select {
		case <-ctx.Done():
			return
		case <-collected:
			if rested == nil {
				usual = int(int32(measure("/gc/gogc:percent")))
			}
			if usual >= 0 {
				debug.SetGCPercent(max(usual, int(100*headroom/max(live(), smallestHeap))))
			}
			collected, rested = nextCollection(), time.After(restTime)
		case <-rested:
			debug.SetGCPercent(usual)
			trim()
			collected, rested = nextCollection(), nil
		}
	}
}

func trim() {
	held := measure("/memory/classes/heap/objects:bytes") + measure("/memory/classes/heap/free:bytes")
	if live := live(); held > live+max(leastGain, live/4) {
		runtime.GC() // the first empties the pools, and the second frees what they held
		debug.FreeOSMemory()
	}
}

func nextCollection() <-chan struct{} {
	collected := make(chan struct{})
	runtime.AddCleanup(new(*byte), func(collected chan struct{}) { close(collected) }, collected)
	return collected
}

// live returns the bytes that the last collection found in use.
func live() uint64 { return measure("/gc/heap/live:bytes") }

func measure(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
