package debconf

import (
	"brine/internal/function"
	"brine/modules/debconf"
	"brine/modules/fetch"
	"brine/states"
	"brine/states/fileplan"
)

type setFileArgs struct {
	Name   string        `arg:"name" doc:"Only a label."`
	Source fetch.Sources `arg:"source,required" doc:"The URL or path of a file in the form that debconf-set-selections reads."`
	debconf.TemplateArgs
}

func setFileState() *states.Func {
	return states.Declare(function.Info{
		Name: "debconf.set_file", Doc: "Ensures that questions have the answers that a file lists.", Example: "- source: salt://postfix/selections\n- template: jinja",
	}, func(c *states.Context, a setFileArgs) (*states.Change, error) {
		file, err := fileplan.New(c).Source(fetch.Request{Args: fetch.Args{Source: a.Source, VerifySSL: true}, Fresh: true})
		if err != nil {
			return nil, err
		}
		wanted, err := debconf.Load(c.Host, file, a.TemplateArgs)
		if err != nil {
			return nil, err
		}
		return ensure(c, wanted)
	})
}
