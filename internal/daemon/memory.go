package daemon

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// restTime is how long after its last collection a daemon counts as idle.
	restTime = 3 * time.Second
	// leastGain is the least memory that is worth a collection.
	leastGain = 1 << 20
)

// trimWhenIdle gives the system back what a burst of work has left, which the
// runtime would keep for minutes. It wakes only after a collection.
func trimWhenIdle(ctx context.Context) {
	var rested <-chan time.Time
	for collected := nextCollection(); ; {
		select {
		case <-ctx.Done():
			return
		case <-collected:
			collected, rested = nextCollection(), time.After(restTime)
		case <-rested:
			if live, held := heap(); held > live+max(leastGain, live/4) {
				runtime.GC() // the first empties the pools, and the second frees what they held
				debug.FreeOSMemory()
				collected = nextCollection()
			}
		}
	}
}

func nextCollection() <-chan struct{} {
	collected := make(chan struct{})
	runtime.AddCleanup(new(*byte), func(collected chan struct{}) { close(collected) }, collected)
	return collected
}

// heap returns the bytes that the last collection found in use, and all that the heap holds now.
func heap() (live, held uint64) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64(), samples[1].Value.Uint64() + samples[2].Value.Uint64()
}
