package git

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"brine/internal/argv"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{
		declare("git.clone", function.Writes, "/srv/app https://git.example/app.git", "Clones a repository.", clone),
		declare("git.init", function.Writes, "/srv/app", "Makes an empty repository.", initialize),
		declare("git.fetch", function.Writes, "/srv/app", "Fetches from a remote, and returns the new and the updated branches and tags.", fetchRefs),
		declare("git.pull", function.Writes, "/srv/app opts=--ff-only", "Runs git pull, and returns its output.", pull),
		declare("git.checkout", function.Writes, "/srv/app main", "Runs git checkout, and returns what it says.", checkout),
		declare("git.add", function.Writes, "/srv/app README", "Runs git add, and returns what it added.", add),
		declare("git.commit", function.Writes, "/srv/app 'Say what it does'", "Runs git commit, and returns its output.", commit),
		declare("git.reset", function.Writes, "/srv/app opts='--hard origin/main'", "Runs git reset, and returns its output.", reset),
		declare("git.list_branches", function.Reads, "/srv/app", "Lists the branches.", listBranches),
		declare("git.list_tags", function.Reads, "/srv/app", "Lists the tags.", listTags),
		declare("git.config_set", function.Writes, "user.name Ada global=True", "Sets a key of git's configuration, and returns its values.", configSet),
		declare("git.config_get", function.Reads, "user.name /srv/app", "Returns a value of git's configuration, or None.", configGet),
		declare("git.revision", function.Reads, "/srv/app", "Returns the id of a revision.", revision),
		declare("git.current_branch", function.Reads, "/srv/app", "Returns the branch that is checked out, or HEAD if there is none.", currentBranch),
		declare("git.describe", function.Reads, "/srv/app", "Returns a revision's name after the nearest annotated tag, or its short id.", describe),
		declare("git.status", function.Reads, "/srv/app", "Returns the modified, new, deleted and untracked files.", status),
		declare("git.remotes", function.Reads, "/srv/app", "Returns each remote's URLs for fetch and push.", remotes),
		declare("git.version", function.Reads, "", "Returns git's version.", version),
		// These two only look, but their opts and git_opts can name a program to run.
		declare("git.rev_parse", function.Writes, "/srv/app HEAD opts=--abbrev-ref", "Runs git rev-parse, and returns its output.", revParse),
		declare("git.ls_remote", function.Writes, "remote=https://git.example/app.git", "Returns the id of each ref of a remote.", lsRemote),
	}
}

func declare[A, R any](name string, effect function.Effect, example, doc string, run func(*modules.Host, A) (R, error)) *modules.Func {
	return modules.Declare(function.Info{Name: name, Effect: effect, Example: example, Doc: doc, Lacks: Unsupported}, run)
}

// Words is arguments for git: a list, or text that is split as a shell would.
type Words []string

// Takes implements function.Binder.
func (*Words) Takes() string { return "list, or text with spaces" }

// Bind implements function.Binder.
func (w *Words) Bind(v value.Value) (err error) {
	if items, isList := value.Items(v); isList {
		*w = value.Strs(items)
	} else {
		*w, err = shellquote.Split(value.Str(v))
	}
	return err
}

type folderArg struct {
	Cwd string `arg:"cwd,required" doc:"The repository's absolute path."`
}

type runArgs struct {
	User          string `arg:"user" doc:"The user to run as."`
	IgnoreRetcode bool   `arg:"ignore_retcode" doc:"Changes nothing: a failure is the function's error, and is not logged besides."`
}

func (a runArgs) repo(h *modules.Host, dir string) Repo { return Repo{Host: h, Dir: dir, User: a.User} }

type optionArgs struct {
	Opts    Words `arg:"opts" doc:"Options for git's command."`
	GitOpts Words `arg:"git_opts" doc:"Options for git itself."`
	runArgs
}

func (a optionArgs) repo(h *modules.Host, dir string) Repo {
	return Repo{Host: h, Dir: dir, User: a.User, Options: a.GitOpts}
}

// command returns a command with the user's options and those operands that are not empty.
func (a optionArgs) command(name string, operands ...string) ([]string, error) {
	operands = slices.DeleteFunc(operands, func(operand string) bool { return operand == "" })
	return slices.Concat([]string{name}, a.Opts, operands), argv.CheckOperands(operands...)
}

type lookArgs struct {
	folderArg
	runArgs
}

func currentBranch(h *modules.Host, a lookArgs) (string, error) {
	branch, err := a.repo(h, a.Cwd).Branch()
	return cmp.Or(branch, "HEAD"), err
}

func status(h *modules.Host, a lookArgs) (*value.Map, error) { return a.repo(h, a.Cwd).status() }

type remotesArgs struct {
	lookArgs
	Redact bool `arg:"redact_auth" default:"True" doc:"Hide credentials."`
}

func remotes(h *modules.Host, a remotesArgs) (map[string]map[string]string, error) {
	return a.repo(h, a.Cwd).remotes(a.Redact)
}

type revArgs struct {
	folderArg
	Rev string `arg:"rev" default:"HEAD" doc:"The revision."`
}

type revisionArgs struct {
	revArgs
	Short bool `arg:"short" doc:"Shorten the id."`
	runArgs
}

func revision(h *modules.Host, a revisionArgs) (string, error) {
	var options argv.List
	options.AddIf(a.Short, "--short")
	return revParse(h, revParseArgs{a.folderArg, a.Rev, optionArgs{Opts: Words(options), runArgs: a.runArgs}})
}

type describeArgs struct {
	revArgs
	runArgs
}

func describe(h *modules.Host, a describeArgs) (string, error) {
	return a.repo(h, a.Cwd).Run("describe", "--always", "--", a.Rev)
}

type revParseArgs struct {
	folderArg
	Rev string `arg:"rev" doc:"The revision."`
	optionArgs
}

func revParse(h *modules.Host, a revParseArgs) (string, error) {
	args, err := a.command("rev-parse", a.Rev)
	if err != nil {
		return "", err
	}
	return a.repo(h, a.Cwd).Run(args...)
}

type checkoutArgs struct {
	folderArg
	Rev   string `arg:"rev" doc:"The branch or revision."`
	Force bool   `arg:"force" doc:"Discard changes that are not committed."`
	optionArgs
}

func checkout(h *modules.Host, a checkoutArgs) (string, error) {
	if a.Rev == "" && !slices.Contains(a.Opts, "-b") && !slices.Contains(a.Opts, "-B") {
		return "", fmt.Errorf("'rev' argument is required unless -b or -B in opts")
	}
	if a.Force {
		a.Opts = append(a.Opts, "--force")
	}
	args, err := a.command("checkout", a.Rev)
	if err != nil {
		return "", err
	}
	result, err := a.repo(h, a.Cwd).run(nil, nil, args)
	return strings.TrimSpace(result.Stdout + result.Stderr), err
}

type versionArgs struct {
	AsList bool `arg:"versioninfo" doc:"Return a list of its parts."`
}

func version(h *modules.Host, a versionArgs) (value.Value, error) {
	line, err := Repo{Host: h, Dir: "/"}.Run("--version")
	number := strings.TrimPrefix(line, "git version ")
	if !a.AsList {
		return value.String(number), err
	}
	parts := value.NewList()
	for part := range strings.SplitSeq(number, ".") {
		if n, err := strconv.Atoi(part); err == nil {
			parts.Append(value.Int(n))
		} else {
			parts.Append(value.String(part))
		}
	}
	return parts, err
}
