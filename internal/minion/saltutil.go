package minion

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"

	"brine/internal/function"
	"brine/internal/health"
	"brine/internal/pattern"
	"brine/internal/process"
	"brine/internal/value"
	"brine/internal/words"
	"brine/modules"
	"brine/pubsub"
)

// ownFunctions returns those that look into the minion itself.
func ownFunctions() []*modules.Func {
	return append([]*modules.Func{
		modules.Declare(function.Info{Name: "saltutil.running", Effect: function.Reads, Doc: "List the jobs that this minion is running."}, listJobs),
		modules.Declare(function.Info{Name: "saltutil.is_running", Effect: function.Reads, Example: "'state.*'", Doc: "List the running jobs whose function matches a glob."}, listJobsOf),
		modules.Declare(function.Info{Name: "saltutil.find_job", Effect: function.Reads, Example: "20270104120000000000", Doc: "Describe a running job, or return an empty map."}, findJob),
		modules.Declare(function.Info{Name: "saltutil.signal_job", Example: "20270104120000000000 15", Doc: "End a job, and send a signal to the programs that it runs."}, signalJob),
		modules.Declare(function.Info{Name: "saltutil.health", Effect: function.Reads, Doc: "Count this minion's goroutines, open files and memory."},
			func(*modules.Host, modules.NoArgs) (health.Process, error) { return health.Measure() }),
		modules.Declare(function.Info{Name: "cp.recv", Doc: "Take a piece of a file that salt-cp sends."}, receive),
		declareSignal("kill", syscall.SIGKILL), declareSignal("term", syscall.SIGTERM),
		declareSignalAll("kill", syscall.SIGKILL), declareSignalAll("term", syscall.SIGTERM),
		modules.Declare(function.Info{Name: "saltutil.refresh_pillar", Effect: function.Reads, Doc: "Check that the pillar compiles.\nEvery job gets the current pillar without this."}, refreshPillar),
		modules.Declare(function.Info{Name: "saltutil.refresh_grains", Effect: function.Reads, Doc: "Look at the host again, and report its grains to the master."}, refreshGrains),
	}, clearFunctions()...)
}

func currentJob(h *modules.Host) (*job, error) {
	if j, ok := h.Minion.(*job); ok {
		return j, nil
	}
	return nil, errors.New("this function runs only on a minion, and not in a pillar file")
}

// otherJobs returns the running jobs, but for the one that asks.
func otherJobs(h *modules.Host) ([]*runningJob, error) {
	own, err := currentJob(h)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(own.agent.running.all(), func(other *runningJob) bool { return other.job == own }), nil
}

func (j *job) describe() value.Value {
	functions, arguments := words.Describe(Functions(), j.Calls, j.Verbatim)
	described := value.MapOf("fun", functions, "arg", arguments, "tgt", j.Target, "jid", j.JID, "ret", "",
		"tgt_type", j.TargetKind, "user", j.User, "pid", os.Getpid())
	return j.mask().Value(described)
}

func listJobs(h *modules.Host, _ modules.NoArgs) ([]value.Value, error) {
	return listJobsOf(h, functionArgs{"*"})
}

type functionArgs struct {
	Glob string `arg:"fun,required" doc:"A function's name, or a glob."`
}

func listJobsOf(h *modules.Host, args functionArgs) (described []value.Value, err error) {
	jobs, err := otherJobs(h)
	for _, j := range jobs {
		if slices.ContainsFunc(j.Calls, func(call pubsub.Invocation) bool { return pattern.Match(args.Glob, call.Function) }) {
			described = append(described, j.describe())
		}
	}
	return described, err
}

type jobArgs struct {
	JID string `arg:"jid,required" doc:"The job's id."`
}

func findJob(h *modules.Host, args jobArgs) (value.Value, error) {
	own, err := currentJob(h)
	if err != nil {
		return nil, err
	}
	if j := own.agent.running.find(args.JID); j != nil {
		return j.describe(), nil
	}
	return value.NewMap(0), nil
}

type signalArgs struct {
	jobArgs
	Signal int `arg:"sig,required" doc:"The signal's number."`
}

func signalJob(h *modules.Host, args signalArgs) (string, error) {
	own, err := currentJob(h)
	if err != nil {
		return "", err
	}
	if j := own.agent.running.find(args.JID); j != nil {
		return j.signal(syscall.Signal(args.Signal)), nil
	}
	return "", nil
}

func (j *runningJob) signal(signal syscall.Signal) string {
	j.cancel(process.Signalled{Signal: signal})
	return fmt.Sprintf("Signal %d sent to job %s at pid %d", signal, j.JID, os.Getpid())
}

func declareSignal(verb string, signal syscall.Signal) *modules.Func {
	return modules.Declare(function.Info{
		Name: "saltutil." + verb + "_job", Example: "20270104120000000000",
		Doc: fmt.Sprintf("End a job, and send signal %d to the programs that it runs.", signal),
	}, func(h *modules.Host, args jobArgs) (string, error) {
		return signalJob(h, signalArgs{args, int(signal)})
	})
}

func declareSignalAll(verb string, signal syscall.Signal) *modules.Func {
	return modules.Declare(function.Info{
		Name: "saltutil." + verb + "_all_jobs",
		Doc:  fmt.Sprintf("End every other job, and send signal %d to the programs that they run.", signal),
	}, func(h *modules.Host, _ modules.NoArgs) (said []string, err error) {
		jobs, err := otherJobs(h)
		for _, j := range jobs {
			said = append(said, j.signal(signal))
		}
		return said, err
	})
}

type refreshArgs struct {
	Wait       bool `arg:"wait" doc:"Makes no difference: the answer always waits."`
	CleanCache bool `arg:"clean_cache" doc:"Makes no difference: no cache is ever stale."`
}

func refreshPillar(h *modules.Host, _ refreshArgs) (bool, error) {
	_, err := h.Minion.Pillar(h.Ctx, "", nil)
	return err == nil, err
}

type refreshGrainsArgs struct {
	RefreshPillar bool `arg:"refresh_pillar" doc:"Makes no difference: the pillar is always current."`
}

func refreshGrains(h *modules.Host, _ refreshGrainsArgs) (bool, error) {
	return true, h.Minion.ReloadGrains(h.Ctx)
}
