package logging

import (
	"fmt"
	"log/slog"
	"testing"
)

func TestRotatingSecretsTakeBoundedMemory(t *testing.T) {
	h := &handler{shared: &shared{}}
	log := slog.New(h)
	const count = 2*secretsEachGeneration + 1
	for n := range count {
		Hide(log, []string{fmt.Sprint("secret-", n)})
	}
	if kept := len(h.secrets) + len(h.older); kept != secretsEachGeneration+1 || !h.older[fmt.Sprint("secret-", count-2)] {
		t.Errorf("%d are kept, or not the newest", kept)
	}
}
