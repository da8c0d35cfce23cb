package debconf

import (
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/fetch"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{getSelectionsFunc(), showFunc(), setFunc(), setFileFunc()}
}

func selections(withEmpty bool) (map[string][][]string, error) {
	all, err := Read()
	byPackage := map[string][][]string{}
	for _, a := range all.sorted() {
		if withEmpty || a.Value != "" {
			byPackage[a.Package] = append(byPackage[a.Package], []string{a.Question, a.Type, a.Value})
		}
	}
	return byPackage, err
}

type getSelectionsArgs struct {
	WithEmpty bool `arg:"fetchempty" default:"True" doc:"Include the questions whose answer is empty."`
}

func getSelectionsFunc() *modules.Func {
	return modules.Declare(function.Info{
		Name: "debconf.get_selections", Doc: "Returns each package's questions, as lists of a name, a type and an answer.", Effect: function.Reads,
	}, func(_ *modules.Host, a getSelectionsArgs) (map[string][][]string, error) {
		return selections(a.WithEmpty)
	})
}

type showArgs struct {
	Name string `arg:"name,required" doc:"The package."`
}

func showFunc() *modules.Func {
	return modules.Declare(function.Info{
		Name: "debconf.show", Doc: "Returns one package's questions, as lists of a name, a type and an answer, or None.", Example: "postfix", Effect: function.Reads,
	}, func(_ *modules.Host, a showArgs) (value.Value, error) {
		byPackage, err := selections(true)
		if byPackage[a.Name] == nil {
			return nil, err
		}
		return value.Of(byPackage[a.Name]), err
	})
}

type setArgs struct {
	Package  string   `arg:"package,required" doc:"The package that asks."`
	Question string   `arg:"question,required" doc:"The question."`
	Type     string   `arg:"type,required" doc:"Its type, such as string, boolean or password."`
	Value    string   `arg:"value,required,secret" doc:"The answer."`
	Extra    []string `arg:"extra,variadic,secret" doc:"Further words of the answer."`
}

func setFunc() *modules.Func {
	return modules.Declare(function.Info{
		Name: "debconf.set", Doc: "Answers a question.", Example: "postfix postfix/mailname string mail.example",
	}, func(h *modules.Host, a setArgs) (bool, error) {
		return true, Set(h, []Answer{{a.Package, a.Question, a.Type, strings.Join(append([]string{a.Value}, a.Extra...), " ")}})
	})
}

type setFileArgs struct {
	Path string `arg:"path,required" doc:"The URL or path of a file in the form that debconf-set-selections reads."`
	TemplateArgs
}

func setFileFunc() *modules.Func {
	return modules.Declare(function.Info{
		Name: "debconf.set_file", Aliases: []string{"debconf.set_template"}, Doc: "Answers the questions that a file lists.", Example: "salt://postfix/selections",
	}, func(h *modules.Host, a setFileArgs) (bool, error) {
		file, err := fetch.Get(h, a.Path)
		if err != nil {
			return false, err
		}
		answers, err := Load(h, file, a.TemplateArgs)
		if err != nil {
			return false, err
		}
		return true, Set(h, answers)
	})
}
