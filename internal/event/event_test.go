package event

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"brine/internal/value"
)

func all(string) bool { return true }

func TestASlowListenerIsDropped(t *testing.T) {
	var bus Bus
	slow, healthy := bus.Listen(all), bus.Listen(all)
	large := Event{Tag: "a", Data: make([]byte, 1<<20)}
	for range MaxWaiting>>20 + 1 {
		bus.Fire(large)
		if _, err := healthy.Next(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := slow.Next(t.Context()); !errors.Is(err, ErrTooSlow) || slow.waiting != nil {
		t.Errorf("got %v, with %d events kept", err, len(slow.waiting))
	}
	if healthy.Close(); !bus.Idle() {
		t.Error("the slow listener is still attached")
	}
}

func TestOffersWaitForASteadyListener(t *testing.T) {
	var bus Bus
	steady, data := bus.ListenSteadily(all), make([]byte, 1<<20)
	const count = 10_000
	go func() {
		for i := range count {
			_ = bus.Offer(t.Context(), "a", func() { bus.Fire(Event{Tag: strconv.Itoa(i), Data: data}) })
		}
	}()
	for i := range count {
		if e, err := steady.Next(t.Context()); err != nil || e.Tag != strconv.Itoa(i) {
			t.Fatalf("event %d: got %q, %v", i, e.Tag, err)
		}
	}
}

func TestNoEventIsMadeForNobody(t *testing.T) {
	var bus Bus
	defer bus.Listen(func(tag string) bool { return tag == "a" }).Close()
	if err := bus.Offer(t.Context(), "b", func() { t.Error("it was made") }); err != nil {
		t.Error(err)
	}
}

func TestNewTrimsAndKeepsToOneLine(t *testing.T) {
	e := New("a\nsalt/key\t{}", value.MapOf("id", "oak", "return", strings.Repeat("x", 5000)), 4000)
	data, _ := e.Data.UnpackMap()
	if e.Tag != "a salt/key {}" || data.At("return") != Trimmed || data.At("id") != value.String("oak") {
		t.Errorf("got %q %s", e.Tag, value.Repr(data))
	}
}

func TestCheckTag(t *testing.T) {
	for allowed, tags := range map[bool]string{
		true: "shop/open salt salt/custom/x salt/beacon/oak/load/ salt/state_result/1/oak/x salt/job/1/prog/oak/0 salt/minion/oak/ready",
		false: "salt/key salt/auth minion_start salt/minion/oak/start salt/minion/elm/ready salt/beacon/elm/load/ salt/job/1/ret/oak " +
			"salt/job/1/new salt/job/1/prog/oak/new salt/job/1/prog/oak/ret/elm salt/run/1/ret salt/presence/change salt/state_result/1/elm/x",
	} {
		for tag := range strings.FieldsSeq(tags) {
			if err := CheckTag(tag, "oak"); (err == nil) != allowed {
				t.Errorf("%s: %v", tag, err)
			}
		}
	}
}
