package cmd

import (
	"strings"

	"github.com/kballard/go-shellquote"

	"brine/internal/function"
	"brine/modules"
)

type codeArgs struct {
	Interpreter string `arg:"lang,required" doc:"The interpreter, such as python3."`
	Code        string `arg:"code,required" doc:"The program's text."`
	Options
	Args []string `arg:"args" doc:"Its arguments."`
}

func codeFunctions() []*modules.Func {
	return []*modules.Func{
		declareCode("cmd.exec_code", "Run code in an interpreter and return its standard output.", stdout),
		declareCode("cmd.exec_code_all", "Run code in an interpreter and return its pid, retcode, stdout and stderr.", Result.Map),
	}
}

func declareCode[R any](name, doc string, part func(Result) R) *modules.Func {
	info := function.Info{Name: name, Doc: doc, Example: `perl 'print 6 * 7'`, Lacks: lacks}
	return modules.Declare(info, func(h *modules.Host, a codeArgs) (none R, err error) {
		if err := a.render(h, &a.Code); err != nil {
			return none, err
		}
		a.PythonShell = new(false)
		r, err := a.withProgram(h, "", "", strings.NewReader(a.Code), func(path string) string {
			return shellquote.Join(append([]string{a.Interpreter, path}, a.Args...)...)
		})
		return answer(a.Options, r, err, part)
	})
}
