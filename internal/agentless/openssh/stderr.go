package openssh

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"
)

// maxOutput is how much of each of a shell's two streams is kept.
const maxOutput = 32 << 20

var errSudoPassword = errors.New("sudo refused the password")

// stderr takes what ssh and the host write to standard error. Until the shell has begun, it answers sudo.
type stderr struct {
	stdin    io.Writer
	password string
	fail     func(error)

	mu      sync.Mutex
	text    []byte
	begun   bool
	prompts int
}

func (s *stderr) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.text = append(s.text, p[:min(len(p), maxOutput-len(s.text))]...); s.begun {
		return len(p), nil
	}
	if _, rest, found := bytes.Cut(s.text, []byte(mark+"\n")); found {
		s.text, s.begun = rest, true
	} else if before, after, found := bytes.Cut(s.text, []byte(sudoPrompt)); found {
		s.text = append(before, after...)
		if s.prompts++; s.prompts > 1 {
			s.fail(errSudoPassword)
		} else if _, err := io.WriteString(s.stdin, s.password+"\n"); err != nil {
			s.fail(err)
		}
	}
	return len(p), nil
}

func (s *stderr) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.text)
}

// complaint returns the end of what was written as one line, or what to do about a fault that it knows.
func complaint(text string) string {
	const longest = 1000
	switch {
	case strings.Contains(text, "REMOTE HOST IDENTIFICATION HAS CHANGED"):
		return "its host key has changed, and is refused; if the new one is right, remove the old one from known_hosts with ssh-keygen -R"
	case strings.Contains(text, "host key is known for"):
		return "its host key is not in known_hosts; add it there, or accept it with -i"
	}
	return strings.Join(strings.Fields(text[max(0, len(text)-longest):]), " ")
}
