package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"brine/internal/config"
	"brine/internal/logging"
	"brine/internal/master"
	"brine/internal/minion"
	"brine/internal/value"
	"brine/internal/yaml"
)

//go:embed example
var example embed.FS

var roles = []struct{ id, role string }{{"web1", "web"}, {"web2", "web"}, {"db1", "db"}}

func configDir(dir, host string) string { return filepath.Join(dir, host, "etc", "salt") }
func logFile(dir string) string         { return filepath.Join(dir, "fleet.log") }

// layOut writes the example tree, and the settings of each host.
func layOut(dir string) error {
	tree, err := fs.Sub(example, "example")
	if err != nil {
		return err
	}
	ports, err := freePorts(2)
	if err != nil {
		return err
	}
	err = errors.Join(os.CopyFS(dir, tree), writeSettings(dir, "master", config.Master,
		"interface", "127.0.0.1", "publish_port", ports[0], "ret_port", ports[1],
		"file_roots", value.MapOf("base", []string{filepath.Join(dir, "states")}),
		"pillar_roots", value.MapOf("base", []string{filepath.Join(dir, "pillar")})))
	for _, host := range roles {
		err = errors.Join(err, writeSettings(dir, host.id, config.Minion,
			"id", host.id, "master", "127.0.0.1", "master_port", ports[1], "grains", value.MapOf("role", host.role)))
	}
	return err
}

func freePorts(n int) (ports []int, err error) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, fmt.Errorf("cannot find a free port: %w", err)
		}
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}

func writeSettings(dir, host string, role config.Role, pairs ...any) error {
	text, err := yaml.Dump(value.MapOf(append(pairs, "root_dir", filepath.Join(dir, host))...), yaml.Style{})
	return errors.Join(err, os.MkdirAll(configDir(dir, host), 0o755), os.WriteFile(filepath.Join(configDir(dir, host), string(role)), []byte(text), 0o644))
}

// ServeFleet runs the master and the minions of a demo's folder in this process, until ctx ends.
func ServeFleet(ctx context.Context, dir string) error {
	log := logging.New(logging.Sink{Writer: logging.File(logFile(dir)), Level: slog.LevelInfo, Stamp: true})
	group, ctx := errgroup.WithContext(ctx)
	start := func(host string, role config.Role, serve func(context.Context, *config.Config, *slog.Logger) error) {
		group.Go(func() error {
			c, _, err := config.Load(role, configDir(dir, host))
			if err == nil {
				err = serve(ctx, c, log.With("host", host))
			}
			if err != nil {
				log.Error(err.Error())
			}
			return err
		})
	}
	start("master", config.Master, master.Serve)
	for _, host := range roles {
		start(host.id, config.Minion, minion.Serve)
	}
	return group.Wait()
}
