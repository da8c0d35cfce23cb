// Package pip installs and lists Python packages with the host's pip. It may
// import modules, cmd, fetch, handout and the packages below them.
package pip

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/process"
	"brine/modules"
	"brine/modules/cmd"
)

// Env says which Python is meant, and how it runs.
type Env struct {
	BinEnv  string  `arg:"bin_env" alias:"pip_bin" doc:"A virtual environment, or a pip or python program; by default, python3."`
	User    string  `arg:"user" doc:"The user to run as."`
	Cwd     string  `arg:"cwd" doc:"The folder to run in."`
	EnvVars cmd.Env `arg:"env_vars" doc:"Environment variables for pip and the builds that it starts."`
}

// programs returns the commands of the interpreter and of its pip.
func (e Env) programs(h *modules.Host) (python, pip []string, err error) {
	program := cmp.Or(e.BinEnv, "python3")
	if e.isFolder() {
		if program, err = h.Which(filepath.Join(e.BinEnv, "python")); err != nil {
			program = filepath.Join(e.BinEnv, "bin", "python")
		}
	}
	if program, err = h.Which(program); err != nil {
		return nil, nil, err
	}
	if isPython(program) {
		return []string{program}, []string{program, "-m", "pip"}, nil
	}
	python, err = interpreterOf(program)
	return python, []string{program}, err
}

func (e Env) isFolder() bool {
	info, err := os.Stat(e.BinEnv)
	return err == nil && info.IsDir() && strings.Contains(e.BinEnv, "/")
}

func isPython(program string) bool {
	return strings.Contains(filepath.Base(program), "python") || strings.HasPrefix(filepath.Base(program), "pypy")
}

// interpreterOf returns the Python that a pip script names. A shell wrapper has its Python beside it.
func interpreterOf(pip string) ([]string, error) {
	script, err := os.ReadFile(pip)
	line, _, _ := strings.Cut(string(script), "\n")
	if words := strings.Fields(strings.TrimPrefix(line, "#!")); strings.HasPrefix(line, "#!") && slices.ContainsFunc(words, isPython) {
		return words, nil
	}
	suffix := strings.TrimLeft(filepath.Base(pip), "-abcdefghijklmnopqrstuvwxyz")
	return []string{filepath.Join(filepath.Dir(pip), "python"+cmp.Or(suffix, "3"))}, err
}

func (e Env) dir() string { return cmp.Or(e.Cwd, "/") }

func (e Env) command(args, env []string) modules.Command {
	env = append(env, "PIP_DISABLE_PIP_VERSION_CHECK=1", "PIP_NO_INPUT=1", "PYTHONIOENCODING=utf-8")
	if e.isFolder() {
		env = append(env, "VIRTUAL_ENV="+e.BinEnv)
	}
	return modules.Command{Args: args, User: e.User, Dir: e.dir(), Env: append(env, e.EnvVars.Entries()...), KeepLocale: true}
}

// run runs pip, which must succeed.
func (e Env) run(h *modules.Host, env []string, args ...string) (process.Result, error) {
	_, pip, err := e.programs(h)
	if err != nil {
		return process.Result{}, err
	}
	result, err := h.Run(e.command(append(pip, args...), env))
	if err == nil && result.Status != 0 {
		err = &process.ExitError{Program: "pip", Result: result}
	}
	return result, err
}
