package agentless

import (
	"errors"
	"fmt"
	"strings"

	"brine/internal/agentless/openssh"
	"brine/internal/master"
	"brine/internal/pack"
	"brine/pubsub"
)

// visit is one connection to one host, with the minion that runs there once it is needed.
type visit struct {
	job     *job
	host    *candidate
	shell   *openssh.Shell
	program *program
	conn    *pubsub.Conn
	guest   *master.Guest
}

// newVisit waits until there is room for another connection.
func (j *job) newVisit(host *candidate) *visit {
	j.slots <- struct{}{}
	return &visit{job: j, host: host}
}

func (v *visit) end() {
	if v.shell != nil {
		v.shell.Close()
		for line := range strings.Lines(v.shell.Stderr()) {
			v.job.log.Info(strings.TrimSpace(line), "minion", v.host.ID)
		}
	}
	<-v.job.slots
}

func (v *visit) logIn(login openssh.Login) (*openssh.Shell, error) {
	if v.job.config.Bool("ssh_key_deploy") {
		if err := v.deployKey(); err != nil {
			return nil, err
		}
	}
	return openssh.Open(v.job.ctx, login)
}

// startMinion does nothing if the minion runs already.
func (v *visit) startMinion() (err error) {
	if v.conn != nil {
		return nil
	}
	key, err := v.job.keys.forVisit(v.host.ID)
	if err != nil {
		return err
	}
	if v.shell, err = v.logIn(v.host.Login); err != nil {
		return fmt.Errorf("Not connected: %w", err)
	}
	if err := v.launch(); err != nil {
		return err
	}
	if v.conn, err = pubsub.OpenPipe(v.shell, pubsub.Router); err != nil {
		return fmt.Errorf("The minion program did not start: %w%s", v.shell.Explain(err), v.program.advice())
	}
	v.guest = &master.Guest{Depot: v.job.depot, ID: v.host.ID, Given: v.host.Grains, TrustsReport: v.job.TrustGrains, Tell: v.job.tell}
	go v.guest.Serve(v.conn) //nolint:errcheck // the reason is also the cause of conn.Context
	if _, err = ask(v, pubsub.BeginVisit, pubsub.Visit{Own: pack.Of(v.host.Settings), Welcome: v.job.depot.Welcome(), Key: key}); err != nil {
		return err
	}
	if v.host.undecided || v.job.TrustGrains || v.guest.IsNew() {
		_, err = ask(v, pubsub.Survey, pubsub.Nothing{})
	}
	return err
}

func ask[Request, Reply any](v *visit, call pubsub.Call[Request, Reply], request Request) (Reply, error) {
	reply, err := call.Ask(v.job.ctx, v.conn, request)
	if _, refused := errors.AsType[pubsub.Refusal](err); err != nil && !refused {
		err = fmt.Errorf("%w: %w", errLost, v.shell.Explain(err))
	}
	return reply, err
}

func (v *visit) matches() (bool, error) {
	if !v.host.undecided {
		return true, nil
	}
	if err := v.startMinion(); err != nil {
		return false, err
	}
	matches, err := v.guest.Matches(v.job.target)
	v.host.undecided = err != nil
	return matches, err
}

// runJob takes from the host's result only what a host has a say in.
func (v *visit) runJob(job pubsub.Job) (pubsub.Result, error) {
	if err := v.startMinion(); err != nil {
		return pubsub.Result{}, err
	}
	if err := v.guest.Expect(job); err != nil {
		return pubsub.Result{}, err
	}
	result, err := ask(v, pubsub.RunJob, job)
	if err != nil {
		return result, err
	}
	result.Status = pubsub.Returned
	return result, pubsub.CheckResult(result.Value)
}
