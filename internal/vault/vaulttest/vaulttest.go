// Package vaulttest gives tests a Vault server. It may import fleettest and testhost.
package vaulttest

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"brine/internal/fleettest"
	"brine/internal/testhost"
)

// Start starts a real server, whose token is "root" and whose secret/shared has a motto.
// It returns the address and a way to run its command line.
func Start(t *testing.T) (string, func(input string, args ...string) string) {
	testhost.Need(t, "vault")
	reserved, err := testhost.ReserveAddress()
	if err != nil {
		t.Fatal(err)
	}
	address := reserved.String()
	env := append(os.Environ(), "HOME="+t.TempDir(), "VAULT_ADDR=http://"+address, "VAULT_TOKEN=root")
	try := func(input string, args ...string) (string, error) {
		command := exec.Command("vault", args...)
		command.Env, command.Stdin = env, strings.NewReader(input)
		output, err := command.CombinedOutput()
		return string(output), err
	}
	server := exec.CommandContext(t.Context(), "vault", "server", "-dev", "-dev-root-token-id=root", "-dev-listen-address="+address)
	server.Env = env
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	if err := fleettest.Eventually(func() error { _, err := try("", "kv", "put", "secret/shared", "motto=measure-twice"); return err }); err != nil {
		t.Fatal(err)
	}
	return "http://" + address, func(input string, args ...string) string {
		output, err := try(input, args...)
		if err != nil {
			t.Fatal(args, err, output)
		}
		return output
	}
}
