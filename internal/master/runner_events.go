package master

import (
	"errors"
	"unicode"

	"brine/internal/control"
	"brine/internal/function"
	"brine/internal/json"
	"brine/internal/pattern"
	"brine/internal/program"
	"brine/internal/value"
)

func eventRunners() []*runner {
	return []*runner{
		declare(function.Info{Name: "state.event", Effect: function.Reads, Example: "'salt/job/*/ret/*' count=1", Output: "quiet", Lacks: []string{"sock_dir", "node"},
			Doc: "Print events as they happen: the tag, a tab, and the data in JSON."}, printEvents),
		declare(function.Info{Name: "event.send", Example: "shop/deploy/begin '{version: 7}'", Doc: "Put an event on the bus."}, sendEvent),
	}
}

type listenArgs struct {
	Tags   string `arg:"tagmatch" default:"*" doc:"A glob or a regular expression for the tags."`
	Count  int    `arg:"count" default:"-1" doc:"End after this many events."`
	Quiet  bool   `arg:"quiet" doc:"Print nothing; only wait."`
	Pretty bool   `arg:"pretty" doc:"Indent the JSON."`
}

func printEvents(o *operator, args listenArgs) (value.Value, error) {
	if o.conn == nil {
		return nil, errors.New("state.event needs a terminal to print to; use " + program.Command("ctl run"))
	}
	style := json.Style{}
	if args.Pretty {
		style = json.Indented(4)
	}
	style.SortKeys, style.Lenient, style.Escape = args.Pretty, true, func(r rune) bool { return !unicode.IsPrint(r) }
	listener := o.events.Listen(pattern.Either(args.Tags))
	defer listener.Close()
	for left := args.Count; left != 0; left-- {
		e, err := listener.Next(o.lifetime())
		if err != nil {
			return nil, err
		}
		if args.Quiet {
			continue
		}
		tag, data, maskErr := o.shown(e)
		text, err := json.Dump(data, style)
		if err := errors.Join(maskErr, err); err != nil {
			o.log.Warn("an event cannot be printed: " + err.Error())
		} else if err := o.conn.Send(control.Printed.With(tag + "\t" + text + "\n")); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

type sendArgs struct {
	Tag  string     `arg:"tag,required" doc:"The event's tag."`
	Data *value.Map `arg:"data" doc:"What it says."`
}

func sendEvent(o *operator, args sendArgs) (bool, error) {
	data := value.NewMap(0)
	data.Update(args.Data)
	o.fire(args.Tag, func() news { return news{data: data, secrets: o.secretsIn(data)} })
	return true, nil
}
