package minion

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"brine/internal/bootstrap"
	"brine/internal/config"
	"brine/internal/value"
	"brine/keys"
	"brine/pubsub"
)

// visitor is a minion that lasts as long as one SSH connection, with ctl in its master's place.
type visitor struct {
	ctx    context.Context
	log    *slog.Logger
	conn   *pubsub.Conn
	dir    string
	keyDir string

	mu     sync.Mutex // held by each request, so the visit does not end in the middle of one
	daemon *daemon    // nil until the visit has begun
}

// Visit serves ctl on a stream until that ends, and then lets a job that it has begun finish.
// What it keeps for later visits is below dir.
func Visit(ctx context.Context, stream io.ReadWriteCloser, dir string, log *slog.Logger) error {
	keyDir, err := os.MkdirTemp("/dev/shm", "brine-ssh-")
	if err != nil {
		return fmt.Errorf("no place in memory for the key of this visit: %w", err)
	}
	defer os.RemoveAll(keyDir)
	conn, err := pubsub.OpenPipe(stream, pubsub.Dealer)
	if err != nil {
		return err
	}
	var mux pubsub.Mux[*visitor]
	pubsub.OnCall(&mux, pubsub.BeginVisit, (*visitor).begin)
	onceBegun(&mux, pubsub.Survey, (*visitor).survey)
	onceBegun(&mux, pubsub.RunJob, (*visitor).runJob)
	onceBegun(&mux, pubsub.Install, (*visitor).install)
	v := &visitor{ctx: ctx, log: log, conn: conn, dir: dir, keyDir: keyDir}
	err = mux.Serve(conn, v)
	v.mu.Lock()
	defer v.mu.Unlock()
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func onceBegun[Request, Reply any](mux *pubsub.Mux[*visitor], call pubsub.Call[Request, Reply], handle func(*visitor, Request) (Reply, error)) {
	pubsub.OnCall(mux, call, func(v *visitor, request Request) (reply Reply, err error) {
		v.mu.Lock()
		defer v.mu.Unlock()
		if v.daemon == nil {
			return reply, errors.New("the visit has not begun")
		}
		return handle(v, request)
	})
}

func (v *visitor) begin(visit pubsub.Visit) (nothing pubsub.Nothing, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	s := &session{address: "(ctl ssh)", requests: v.conn, welcome: visit.Welcome}
	if s.settings, err = visit.Welcome.Settings.UnpackMap(); err != nil {
		return nothing, err
	}
	own, err := visit.Own.UnpackMap()
	if err != nil {
		return nothing, err
	}
	if err := os.WriteFile(filepath.Join(v.keyDir, "minion.pem"), visit.Key, 0o400); err != nil {
		return nothing, err
	}
	a, err := newAgent(v.configure(own), v.log)
	if err != nil {
		return nothing, err
	}
	v.daemon = &daemon{agent: a, remote: newRemote(a)}
	a.upstream, v.daemon.remote.final = v.daemon.remote, true
	v.daemon.remote.attach(s)
	if a.config.Bool("autoload_dynamic_modules") {
		v.syncCode()
	}
	return nothing, nil
}

// syncCode brings the users' code along, as salt-ssh does. A broken top file must not stop a job that needs none.
func (v *visitor) syncCode() {
	call := pubsub.Invocation{Function: "saltutil.sync_all", Words: []string{"refresh=False"}}
	if err := (&job{agent: v.daemon.agent, Job: pubsub.Job{Calls: []pubsub.Invocation{call}}}).run(v.ctx).Err; err != nil {
		v.log.Warn(err.Error())
	}
}

// configure reads no file of settings. Root shares the grains file and the protections with a minion that the host may have.
func (v *visitor) configure(own *value.Map) *config.Config {
	home := filepath.Join(v.dir, "hosts", value.Str(own.At("id")))
	settings := value.MapOf("cachedir", filepath.Join(home, "cache"), "__cli", "salt-ssh")
	if os.Geteuid() != 0 {
		settings.Set("config_dir", value.String(home))
	}
	settings.Update(own)
	return config.New(config.Minion, settings).With("pki_dir", v.keyDir, "file_client", "remote")
}

func (v *visitor) survey(nothing pubsub.Nothing) (pubsub.Nothing, error) {
	return nothing, v.daemon.remote.grainsChanged(v.ctx)
}

func (v *visitor) runJob(request pubsub.Job) (pubsub.Result, error) {
	j := &job{Job: request, agent: v.daemon.agent}
	defer v.daemon.startReporting(j)()
	return packed(j.JID, j.run(v.ctx)), nil
}

func (*visitor) install(request pubsub.Installation) (keys.Public, error) {
	settings, err := request.Settings.UnpackMap()
	if err != nil {
		return "", err
	}
	return bootstrap.Install(settings, request.Master)
}
