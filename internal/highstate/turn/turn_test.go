package turn

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
)

func hostIn(t *testing.T, cache string) *modules.Host {
	return moduletest.NewHost(t, moduletest.Setup{Settings: value.MapOf("cachedir", cache)})
}

func take(t *testing.T, h *modules.Host) (*modules.Host, func()) {
	t.Helper()
	inTurn, release, err := Take(h, "state.apply")
	if err != nil {
		t.Fatal(err)
	}
	return inTurn, release
}

// mustWait says whether a job has to wait, and kills it if so.
func mustWait(t *testing.T, h *modules.Host) bool {
	ctx, kill := context.WithCancel(h.Ctx)
	defer kill()
	h.Ctx, h.Progress = ctx, func(string) { kill() }
	_, release, err := Take(h, "state.apply")
	if err == nil {
		release()
	} else if !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	return err != nil
}

func TestJobsTakeTurns(t *testing.T) {
	cache := t.TempDir()
	first, release := take(t, hostIn(t, cache))
	if mustWait(t, new(*first)) {
		t.Error("a nested run waits")
	}
	if !mustWait(t, hostIn(t, cache)) {
		t.Error("another job does not wait")
	}
	if note, held, _ := Holder(first); !held || !strings.Contains(note, "state.apply") {
		t.Errorf("Holder gives %q, %t", note, held)
	}
	second := hostIn(t, cache)
	second.Progress = func(string) { release() }
	_, release = take(t, second)
	release()
}

const cacheVariable = "TURN_TEST_CACHE"

func TestOnlyChildrenOfTheHolderReenter(t *testing.T) {
	if cache := os.Getenv(cacheVariable); cache != "" {
		if mustWait(t, hostIn(t, cache)) {
			t.Log("has to wait")
		}
		return
	}
	cache := t.TempDir()
	childWaits := func(ticket, script string) bool {
		child := exec.Command("sh", "-c", script, "sh", os.Args[0], "-test.v", "-test.run="+t.Name())
		child.Env = append(os.Environ(), cacheVariable+"="+cache, ticketVariable+"="+ticket)
		output, err := child.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return strings.Contains(string(output), "has to wait")
	}
	earlier, release := take(t, hostIn(t, cache))
	stale, _ := earlier.Process.Env.Lookup(ticketVariable)
	release()
	holder, release := take(t, hostIn(t, cache))
	defer release()
	ticket, _ := holder.Process.Env.Lookup(ticketVariable)
	if childWaits(ticket, `exec "$@"`) || childWaits(ticket, `env -u `+ticketVariable+` "$@"; exit`) {
		t.Error("a child of the holder waits")
	}
	if !childWaits(stale, `exec "$@"`) {
		t.Error("a daemon from an earlier run does not wait")
	}
}
