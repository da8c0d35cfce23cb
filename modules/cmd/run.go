package cmd

import (
	"cmp"
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

type runArgs struct {
	Line Line `arg:"cmd,required" doc:"The command."`
	Options
	RaiseErr bool `arg:"raise_err" doc:"Make an exit status other than 0 an error, which also stops a template."`
	pillarArgs
}

type pillarArgs struct {
	Pillarenv string     `arg:"pillarenv" doc:"The pillar environment that template sees."`
	Pillar    *value.Map `arg:"pillar" alias:"pillar_override" doc:"Further pillar values that template sees."`
}

func runFunctions() []*modules.Func {
	merged := func(o *Options) { o.RedirectStderr = true }
	return []*modules.Func{
		declareRun("cmd.run", "Run a command and return all that it printed.", merged, stdout),
		declareRun("cmd.shell", "Run a command in a shell, also in a template, and return all that it printed.", func(o *Options) {
			o.RedirectStderr, o.PythonShell = true, cmp.Or(o.PythonShell, new(true))
		}, stdout),
		declareRun("cmd.run_stdout", "Run a command and return its standard output.", nil, stdout),
		declareRun("cmd.run_stderr", "Run a command and return its standard error.", nil, func(r Result) string { return r.Stderr }),
		declareRun("cmd.run_all", "Run a command and return its pid, retcode, stdout and stderr.", nil, Result.Map),
		declareRun("cmd.retcode", "Run a command and return its exit status.", merged, retcode),
		declareRun("cmd.run_bg", "Start a command that outlives the job, and return its pid.", func(o *Options) { o.Background = true },
			func(r Result) *value.Map { return value.MapOf("pid", r.PID) }),
	}
}

func stdout(r Result) string { return r.Stdout }

func retcode(r Result) *int { return r.Retcode }

func declareRun[R any](name, doc string, adjust func(*Options), part func(Result) R) *modules.Func {
	info := function.Info{Name: name, Doc: doc, Example: "'df -h | grep /srv' timeout=10", Lacks: lacks}
	return modules.Declare(info, func(h *modules.Host, a runArgs) (R, error) {
		if adjust != nil {
			adjust(&a.Options)
		}
		r, err := Run(a.host(h), string(a.Line), a.Options)
		if err == nil && a.RaiseErr && !a.IgnoreRetcode && r.Status() != 0 {
			err = fmt.Errorf("the command failed with exit status %d: %s", r.Status(), cmp.Or(r.Stderr, r.Stdout))
		}
		return answer(a.Options, r, err, part)
	})
}

func (a pillarArgs) host(h *modules.Host) *modules.Host {
	if a.Pillarenv == "" && a.Pillar.Len() == 0 {
		return h
	}
	return h.WithPillar(func() (*value.Map, error) { return h.Minion.Pillar(h.Ctx, a.Pillarenv, a.Pillar) })
}
