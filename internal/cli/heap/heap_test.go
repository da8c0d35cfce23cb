package heap

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

func TestABurstGetsRoomUntilTheProgramRests(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	percent := func() uint64 { return measure("/gc/gogc:percent") }
	go Govern(t.Context())
	await(t, "more room", func() bool { runtime.GC(); return percent() == 100*headroom/smallestHeap })
	await(t, "the usual pace", func() bool { return percent() == 100 })
}

func await(t *testing.T, what string, holds func() bool) {
	for end := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("the collector never got %s", what)
		}
	}
}
