package store_test

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"brine/internal/fleettest"
	"brine/internal/store"
	"brine/keys"
)

// sharedStore is what only PostgreSQL does.
var sharedStore = map[string]func(*testing.T, opener){
	"masters start together":                     mastersStartTogether,
	"an id is given away once":                   anIDIsGivenAwayOnce,
	"what was reported goes with its key":        whatWasReportedGoesWithItsKey,
	"large mail is read in steps":                largeMailIsReadInSteps,
	"mail follows its job":                       mailFollowsItsJob,
	"a master with a session is not expelled":    aMasterWithASessionIsNotExpelled,
	"the log keeps what a master has yet to see": theLogKeepsWhatIsUnread,
	"a move is whole, and can be repeated":       aMoveIsWholeAndCanBeRepeated,
	"a move gives no id to a second key":         aMoveGivesNoIDToASecondKey,
}

func newKey(t *testing.T) keys.Public { return must(keys.LoadPair(t.TempDir(), "minion")).Public }

func join(t *testing.T, open opener) (*store.Shared, int64) {
	s := open().Shared()
	id, _, err := s.Join("test")
	check(t, err)
	return s, id
}

func mastersStartTogether(t *testing.T, open opener) {
	slots, claims := make([]int, 6), make([]error, 6)
	var group sync.WaitGroup
	for n := range slots {
		group.Go(func() {
			s := open().Shared()
			claims[n] = s.ClaimPair(must(must(keys.LoadPair(t.TempDir(), "master")).Sealer()))
			_, slots[n], _ = s.Join("test")
		})
	}
	group.Wait()
	winners := slices.DeleteFunc(claims, func(err error) bool { return errors.Is(err, store.ErrOtherPair) })
	if slices.Sort(slots); !slices.Equal(slots, []int{0, 1, 2, 3, 4, 5}) || len(winners) != 1 || winners[0] != nil {
		t.Errorf("the slots are %v, and the pairs that were not refused gave %v", slots, winners)
	}
}

func anIDIsGivenAwayOnce(t *testing.T, open opener) {
	here, there, first, second := open().Shared().Keys(), open().Shared().Keys(), newKey(t), newKey(t)
	check(t, here.File(keys.Unaccepted, "a", first))
	check(t, there.File(keys.Accepted, "a", second))
	check(t, there.File(keys.Denied, "a", second))
	check(t, there.Move("a", keys.Unaccepted, keys.Accepted))
	if got := must(here.Filed("a")); !reflect.DeepEqual(got, keys.Filed{keys.Accepted: first, keys.Denied: second}) {
		t.Errorf("got %q", got)
	}
	if err := here.Move("a", keys.Unaccepted, ""); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("deleting a key that is not there gives %v", err)
	}
}

func whatWasReportedGoesWithItsKey(t *testing.T, open opener) {
	s, key := open(), newKey(t)
	check(t, s.Shared().Keys().File(keys.Accepted, "a", key))
	check(t, s.SetMinion(store.Minion{ID: "a", Key: key}))
	check(t, s.SetMine("a", []store.MineEntry{{Name: "ip", Key: key, Sealed: []byte("x")}}))
	check(t, s.Shared().Keys().Move("a", keys.Accepted, ""))
	if left := len(must(s.Minions())) + len(must(s.MineOf("a"))) + len(must(s.Shared().Keys().All())); left > 0 {
		t.Errorf("%d rows are left", left)
	}
}

func next(t *testing.T, s *store.Shared, after int64) []store.Message {
	messages, _, err := s.Messages(t.Context(), after)
	check(t, err)
	return messages
}

func largeMailIsReadInSteps(t *testing.T, open opener) {
	s, id := join(t, open)
	for number := range int64(3) {
		check(t, s.Post(store.Message{Number: number, Recipient: id, Sealed: make([]byte, 9<<20)}))
	}
	first, more, err := s.Messages(t.Context(), id)
	if check(t, err); !more || len(next(t, s, first[len(first)-1].ID)) != 1 {
		t.Errorf("the first step has %d messages; more to come: %v", len(first), more)
	}
}

// mailFor lists the mail that a master can read, and the jobs that are handed to it.
func mailFor(t *testing.T, s *store.Shared, id int64) (got []string) {
	for _, m := range next(t, s, id) {
		if m.Sealed != nil || m.Kind == store.JobHandedOver && m.Recipient == id {
			got = append(got, fmt.Sprintf("%s %s%s", m.Kind, m.Subject, m.Sealed))
		}
	}
	return got
}

func mailFollowsItsJob(t *testing.T, open opener) {
	oldest, oldestID := join(t, open)
	owner, ownerID := join(t, open)
	sender, senderID := join(t, open)
	check(t, owner.AddJob(job("1", 1), store.Entry{}))
	before := store.Message{Number: 1, Subject: "1", Sealed: []byte("before")}
	check(t, sender.Post(before, before, store.Message{Number: 2, Sealed: []byte("all")}))
	check(t, oldest.Expel(t.Context(), ownerID))
	check(t, sender.Post(store.Message{Number: 3, Subject: "1", Sealed: []byte("after")}))
	if err := owner.CloseJob("1"); !errors.Is(err, store.ErrExpelled) {
		t.Errorf("a write of the expelled master gives %v", err)
	}
	check(t, oldest.CloseJob("1"))
	check(t, sender.Post(store.Message{Number: 4, Subject: "1", Sealed: []byte("late")}))
	const want = "[mail before mail all] [mail all job 1 mail after] [mail late]"
	if got := fmt.Sprint(mailFor(t, owner, ownerID), mailFor(t, oldest, oldestID), mailFor(t, sender, senderID)); got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

func aMasterWithASessionIsNotExpelled(t *testing.T, open opener) {
	s, id := join(t, open)
	other, otherID := join(t, open)
	session := must(s.OpenSession(t.Context(), id))
	check(t, other.Expel(t.Context(), id))
	if absent := must(other.Absent(t.Context())); !slices.Equal(absent, []int64{otherID}) || len(must(other.Masters(t.Context()))) != 2 {
		t.Errorf("absent are %v", absent)
	}
	check(t, other.Post(store.Message{Number: 1, Recipient: id, Sealed: []byte("x")}))
	deadline := time.Now().Add(store.SessionSilence / 2)
	if check(t, session.Await(deadline)); time.Now().After(deadline) {
		t.Error("no notification came")
	}
	session.Close()
	check(t, fleettest.Eventually(func() error {
		if check(t, other.Expel(t.Context(), id)); len(must(other.Masters(t.Context()))) > 1 {
			return errors.New("it is still listed")
		}
		return nil
	}))
	if _, err := s.OpenSession(t.Context(), id); !errors.Is(err, store.ErrExpelled) {
		t.Errorf("its next session gives %v", err)
	}
}

func theLogKeepsWhatIsUnread(t *testing.T, open opener) {
	fast, _ := join(t, open)
	slow, slowID := join(t, open)
	check(t, fast.Post(store.Message{Number: 1, Sealed: []byte("x")}))
	messages := next(t, fast, 0)
	last := messages[len(messages)-1].ID
	if check(t, fast.MarkRead(t.Context(), last)); len(mailFor(t, slow, slowID)) != 1 {
		t.Error("the mail has gone unread")
	}
	if check(t, slow.MarkRead(t.Context(), last)); len(next(t, fast, 0)) > 0 {
		t.Error("what all have read is still there")
	}
}

func TestNoErrorQuotesThePassword(t *testing.T) {
	nowhere := t.TempDir()
	for _, address := range []string{
		"postgresql://brine:hunter2@/brine?host=" + nowhere, "postgresql://brine:hunter2%zz@/brine?host=" + nowhere,
		"host=" + nowhere + " password=hunter2", "host=" + nowhere + " password = 'hunter2", "hunter2",
	} {
		if _, err := store.OpenShared(address); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gives %v", address, err)
		}
	}
}
