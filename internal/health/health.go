// Package health measures what a daemon's own process uses. It imports nothing of Brine's.
package health

import (
	"fmt"
	"os"
	"runtime"
	"runtime/metrics"
)

// Process holds the figures that rise when a daemon leaks.
type Process struct {
	Goroutines int `value:"goroutines"`
	OpenFiles  int `value:"open_files"`
	Heap       int `value:"heap_bytes"` // in use at the last garbage collection
	Resident   int `value:"resident_bytes"`
}

// Measure looks at this process.
func Measure() (Process, error) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	p := Process{Goroutines: runtime.NumGoroutine(), Heap: int(heap[0].Value.Uint64())}
	files, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		return p, err
	}
	memory, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return p, err
	}
	var pages int
	_, err = fmt.Sscan(string(memory), new(int), &pages)
	p.OpenFiles, p.Resident = len(files), pages*os.Getpagesize()
	return p, err
}
