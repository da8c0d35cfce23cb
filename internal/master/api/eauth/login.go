package eauth

import (
	"context"
	"crypto/rand"
	"net/netip"
	"strings"
	"sync"
	"time"

	"brine/internal/value"
)

// Credentials are what a user logs in with.
type Credentials struct {
	User     string  `arg:"username"`
	Password string  `arg:"password"`
	Backend  string  `arg:"eauth"`
	Lifetime float64 `arg:"token_expire"` // in seconds; only for those whom token_expire_user_override names
}

// Login checks the password of a user who asks from an address.
func (a *Authority) Login(ctx context.Context, given Credentials, from netip.Addr) (Session, error) {
	// Failures are counted within the turn, or many guesses at once would all pass the limit.
	select {
	case a.hashing <- struct{}{}:
		defer func() { <-a.hashing }()
	case <-ctx.Done():
		return Session{}, ctx.Err()
	}
	guesser := guesserOf(from, given.User)
	if a.failures.tooMany(guesser) {
		return Session{}, ErrTooMany
	}
	entries, err := a.file.read()
	if err != nil {
		return Session{}, err
	}
	e, found := find(entries, given.User)
	if !found && len(entries) > 0 {
		e = entries[0] // so that an unknown name takes as long as a wrong password
	}
	if !e.opens(given.Password) || !found || given.Backend != Backend {
		a.failures.add(guesser)
		return Session{}, ErrPassword
	}
	now := time.Now()
	return Session{ID: rand.Text(), User: e.user, Start: now, Expires: now.Add(a.lifetimeFor(given)), Password: a.mark(e)}, nil
}

// longestLifetime keeps a user's wish within what a time can hold.
const longestLifetime = 100 * 365 * 24 * time.Hour

func (a *Authority) lifetimeFor(given Credentials) time.Duration {
	byBackend, _ := a.override.(*value.Map)
	mayChoose := a.override == value.Bool(true) || value.Contains(value.Listed(byBackend.At(Backend)), value.String(given.User))
	if mayChoose && given.Lifetime > 0 {
		return time.Duration(min(given.Lifetime, longestLifetime.Seconds()) * float64(time.Second))
	}
	return a.lifetime
}

// How many logins may fail in a minute. The first limit is by user too, so
// that one wrong script behind a proxy does not lock everybody out.
const (
	failuresOfUser    = 10
	failuresOfNetwork = 100
	mostGuessers      = 50_000
)

// guesser is who tries a password.
type guesser struct {
	network netip.Prefix
	user    string
}

func guesserOf(from netip.Addr, user string) guesser {
	network, _ := from.Prefix(min(from.BitLen(), 64)) // one IPv6 host has a whole /64
	return guesser{network, strings.Clone(user[:min(len(user), maxCredential)])}
}

// failures counts the failed logins of the current minute.
type failures struct {
	mu        sync.Mutex
	since     time.Time
	byUser    map[guesser]int
	byNetwork map[netip.Prefix]int
}

func (f *failures) tooMany(g guesser) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.since) >= time.Minute {
		f.since, f.byUser, f.byNetwork = time.Now(), map[guesser]int{}, map[netip.Prefix]int{}
	}
	return f.byUser[g] >= failuresOfUser || f.byNetwork[g.network] >= failuresOfNetwork || len(f.byUser) >= mostGuessers
}

func (f *failures) add(g guesser) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.byUser[g]++
	f.byNetwork[g.network]++
}
