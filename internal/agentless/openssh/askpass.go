package openssh

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"brine/internal/pack"
)

// secretsVariable marks this program as ssh's askpass program, and names a file in the memory of the one that started ssh.
const secretsVariable = "BRINE_SSH_SECRETS"

type secrets struct{ Password, Passphrase string }

// askpass returns the environment in which ssh puts every question to this program, and a file to keep open meanwhile.
func (l Login) askpass() (env []string, file *os.File, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	fd, err := unix.MemfdCreate("secrets", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, nil, err
	}
	file = os.NewFile(uintptr(fd), "secrets")
	if _, err := file.Write(pack.Marshal(nil, secrets{l.Password, l.Passphrase})); err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	place := fmt.Sprintf("%s=/proc/%d/fd/%d", secretsVariable, os.Getpid(), fd)
	return append(os.Environ(), "SSH_ASKPASS="+self, "SSH_ASKPASS_REQUIRE=force", place), file, nil
}

// IsAsked says whether ssh has started this program to ask it something. Its main must then call Answer, and end.
func IsAsked() bool { return os.Getenv(secretsVariable) != "" && len(os.Args) == 2 }

// Answer prints the secret that ssh asks for, and returns the exit status.
func Answer() int {
	var known secrets
	content, err := os.ReadFile(os.Getenv(secretsVariable))
	if err != nil || pack.Unmarshal(content, &known) != nil {
		return 1
	}
	// The ssh for the host itself leads the session. Another is for a jump host, which must not get the password.
	leader, _ := unix.Getsid(0)
	answer := ""
	switch question := os.Args[1]; {
	case strings.HasPrefix(question, "Enter passphrase for key"):
		answer = known.Passphrase
	case os.Getppid() == leader && strings.Contains(strings.ToLower(question), "password"):
		answer = known.Password
	}
	if answer == "" {
		return 1
	}
	fmt.Println(answer)
	return 0
}
