// Package python gives values the operators, methods and formatting that they
// have in Python, within a budget. It may import value, function and spell.
//
// As in text/template, a fault abandons the render by a panic, which Catch
// turns into an error where the render began.
package python

import (
	"context"
	"fmt"
	"runtime"
	"runtime/metrics"

	"brine/internal/value"
)

// Limits of one render.
const (
	MaxSteps   = 40_000_000 // an operation, a turn of a loop, 4 items or 64 bytes is one step
	MaxDepth   = 20_000     // expressions, blocks and generators inside each other
	MaxText    = 32 << 20   // bytes of one text, and of the output
	MaxItems   = 2_000_000  // items of one list or range
	MaxIntBits = 1 << 16
	MaxMemory  = 256 << 20 // bytes by which the heap may grow
)

const (
	stepsBetweenChecks = 1 << 10
	stepsBetweenAudits = 1 << 19
)

// Runtime is the budget and the settings of one render.
type Runtime struct {
	ctx     context.Context
	lenient bool // about undefined values

	steps, nextCheck, nextAudit int
	depth, printing             int
	baseHeap                    uint64
}

// NewRuntime returns a full budget. If lenient, undefined values print as nothing, are false and are empty.
func NewRuntime(ctx context.Context, lenient bool) *Runtime {
	return &Runtime{ctx: ctx, lenient: lenient, nextAudit: stepsBetweenAudits}
}

type fault struct{ err error }

// Fail abandons the render.
func Fail(format string, args ...any) { panic(fault{fmt.Errorf(format, args...)}) }

// Check abandons the render if err is not nil.
func Check(err error) {
	if err != nil {
		panic(fault{err})
	}
}

// Must returns v, or abandons the render.
func Must[T any](v T, err error) T {
	Check(err)
	return v
}

// Catch runs f and returns what made it abandon its work.
func Catch(f func()) (err error) {
	defer value.Catch(&err)
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case fault:
			err = caught.err
		default:
			panic(caught)
		}
	}()
	f()
	return nil
}

// Spend takes steps from the budget.
func (rt *Runtime) Spend(steps int) {
	if rt.steps += steps; rt.steps > rt.nextCheck {
		rt.check()
	}
}

func (rt *Runtime) check() {
	Check(context.Cause(rt.ctx))
	if rt.steps > MaxSteps {
		Fail("the template takes more than %d steps; look for a loop that is too long", MaxSteps)
	}
	rt.nextCheck = rt.steps + stepsBetweenChecks
	if rt.steps > rt.nextAudit {
		rt.nextAudit = rt.steps + stepsBetweenAudits
		rt.audit()
	}
}

// audit measures the heap, since counting allocations would refuse templates
// that only make garbage. The heap is the whole process's, so a render is
// blamed only once it has spent enough steps to have filled MaxMemory itself.
func (rt *Runtime) audit() {
	if rt.baseHeap == 0 {
		rt.baseHeap = heapSize()
	}
	if rt.steps < MaxMemory/128 || heapSize() < rt.baseHeap+MaxMemory*3/2 {
		return
	}
	if runtime.GC(); heapSize() > rt.baseHeap+MaxMemory {
		Fail("the template holds more than %d MiB", MaxMemory>>20)
	}
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// SpendText pays for making or reading a text of n bytes.
func (rt *Runtime) SpendText(n int) {
	checkText(n)
	rt.Spend(n / 64)
}

func checkText(n int) {
	if n > MaxText {
		Fail("a text would be longer than %d MiB", MaxText>>20)
	}
}

// SpendItems pays for making a list of n items.
func (rt *Runtime) SpendItems(n int) {
	checkItems(n)
	rt.Spend(n / 4)
}

func checkItems(n int) {
	if n > MaxItems {
		Fail("a list would have more than %d items", MaxItems)
	}
}

// product multiplies a size by a count without overflow. A count below zero is zero.
func product(size, count int) int { return min(size, MaxText+1) * min(max(count, 0), MaxText+1) }

// Enter takes one step, one level deeper.
func (rt *Runtime) Enter() {
	if rt.depth++; rt.depth > MaxDepth {
		failDepth()
	}
	rt.Spend(1)
}

func failDepth() { Fail("expressions and blocks are nested more than %d deep", MaxDepth) }

// Leave undoes Enter.
func (rt *Runtime) Leave() { rt.depth-- }
