package master

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/secret"
	"brine/internal/top"
	"brine/internal/value"
	"brine/pillar"
)

func explainRunners() []*runner {
	return []*runner{
		declare(function.Info{Name: "pillar.explain", Effect: function.Reads, Example: "web1 nginx:workers",
			Doc: "Say which pillar files and sources of ext_pillar give a key a value, last first, and what became of each."}, explainPillar),
	}
}

type explainArgs struct {
	Minion      string `arg:"minion,required" doc:"The id of an accepted minion."`
	Key         string `arg:"key,required" doc:"The key, with colons between its parts."`
	Env         string `arg:"pillarenv" doc:"The one environment to read."`
	ShowSecrets bool   `arg:"show_secrets" doc:"Do not mask secrets."`
}

func explainPillar(o *operator, args explainArgs) (*value.Map, error) {
	minions := o.lookUp([]string{args.Minion})
	if len(minions) == 0 {
		return nil, fmt.Errorf("no accepted minion has the id %s", args.Minion)
	}
	keys, history := secret.Keys(o.config.Texts("secret_keys")), pillar.History{Key: args.Key}
	var secrets []string // also those that were overridden
	compiled, err := o.render(args.Minion, o.grainsOf(minions[0], nil), o.pillarView(), pillar.Request{Env: args.Env, Entering: history.Entering, Trace: func(file top.SLS, data *value.Map) {
		history.Trace(file, data)
		secrets = append(secrets, keys.Find(data)...)
	}})
	if err != nil {
		return nil, errors.New(detail(err))
	}
	final, found := value.Traverse(compiled.Data, args.Key, ":")
	origins := history.Origins(compiled.Data)
	if !found && len(origins) == 0 {
		return nil, fmt.Errorf("the pillar of %s has no key %s%s", args.Minion, args.Key, history.Hint(compiled.Data))
	}
	masker := secret.NewMasker(secrets, compiled.Secrets)
	shown := func(v value.Value) value.Value {
		if args.ShowSecrets {
			return v
		}
		if _, isMap := v.(*value.Map); !isMap && slices.ContainsFunc(strings.Split(args.Key, ":"), keys.Match) {
			return value.String(secret.Mask) // however short it is
		}
		return masker.Value(v)
	}
	answer := value.MapOf("key", args.Key)
	if found {
		answer.Set("value", shown(final))
	}
	for i := range origins {
		origins[i].Value = shown(origins[i].Value)
	}
	answer.Set("sources", value.Of(origins))
	return answer, nil
}
