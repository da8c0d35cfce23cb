package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"brine/internal/plan"
)

const (
	ticketDir = "plans"
	// ticketLife is how long a plan waits, as for its turn in a slow rollout.
	ticketLife = 7 * 24 * time.Hour
)

func ticketName(ticket string) (string, error) {
	if ticket == "" || len(ticket) > 64 || strings.ContainsFunc(ticket, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return "", errors.New("a ticket is up to 64 letters and digits")
	}
	return filepath.Join(ticketDir, ticket), nil
}

// Hold keeps the evidence of a plan under a ticket, so that the job which applies it is the same for all minions.
func (v *Vault) Hold(ticket string, evidence plan.Evidence) error {
	name, err := ticketName(ticket)
	if err != nil {
		return err
	}
	held, _ := os.ReadDir(v.path(ticketDir)) // write reports what is wrong with the folder
	for _, entry := range held {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > ticketLife {
			_ = os.Remove(v.path(filepath.Join(ticketDir, entry.Name()))) // the next plan tries again
		}
	}
	return v.write(name, evidence)
}

// Redeem returns what Hold has kept, once.
func (v *Vault) Redeem(ticket string) (evidence plan.Evidence, err error) {
	name, err := ticketName(ticket)
	if err != nil {
		return nil, err
	}
	if err = v.read(name, &evidence); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no plan waits under the ticket %s; plan again", ticket)
	} else if err != nil {
		return nil, err
	}
	return evidence, os.Remove(v.path(name))
}
