package account

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const getentTimeout = time.Minute

var nsswitch parsedFile[map[string][]string]

func parseSwitch(content string) map[string][]string {
	sources := map[string][]string{}
	for line := range strings.Lines(content) {
		line, _, _ = strings.Cut(line, "#")
		if service, list, ok := strings.Cut(line, ":"); ok {
			sources[strings.TrimSpace(service)] = strings.Fields(list)
		}
	}
	return sources
}

// hasOtherSources says whether anything but the local file may have entries for a database.
func hasOtherSources(service string) bool {
	sources, err := nsswitch.load("/etc/nsswitch.conf", parseSwitch)
	return err != nil || slices.ContainsFunc(sources[service], func(source string) bool {
		if source == "systemd" {
			_, err := os.Stat("/run/systemd/userdb")
			return err == nil
		}
		return source != "files" && !strings.ContainsAny(source, "[=]")
	})
}

// getent returns the entries for keys, or all of them. One that is missing is left out.
func getent(service string, keys ...string) (string, error) {
	const notFound, cannotList = 2, 3
	ctx, cancel := context.WithTimeout(context.Background(), getentTimeout)
	defer cancel()
	out, err := exec.CommandContext(ctx, "/usr/bin/getent", append([]string{"--", service}, keys...)...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err == nil || ok && (exit.ExitCode() == notFound || exit.ExitCode() == cannotList) {
		return string(out), nil
	}
	return "", fmt.Errorf("asking the name service with getent %s: %w", service, err)
}
