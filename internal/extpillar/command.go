package extpillar

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"brine/internal/config"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
)

type commandArgs struct {
	Command string `arg:"command,required"`
	Secret  bool   `arg:"secret"`
}

const commandTime = time.Minute

// commandPrinting declares a source that runs a command, with no shell, and parses what it prints.
func commandPrinting(parse func(source.Text) (value.Value, error)) func(*config.Config, commandArgs) (fetch, error) {
	return func(_ *config.Config, args commandArgs) (fetch, error) {
		words, err := shellquote.Split(args.Command)
		if err != nil || len(words) == 0 {
			return nil, errors.Join(errors.New("expected a command with its arguments"), err)
		}
		return func(h *modules.Host, _ *value.Map) (*value.Map, error) {
			printed, err := run(h, words)
			if err != nil {
				return nil, err
			}
			parsed, err := parse(source.Text{File: "the output of " + words[0], Content: printed})
			data, isMap := parsed.(*value.Map)
			if err == nil && !isMap && parsed != nil {
				err = fmt.Errorf("%s printed a value of type %s, and not a map", words[0], parsed.TypeName())
			}
			if err == nil && args.Secret {
				markSecret(h, data)
			}
			return data, err
		}, nil
	}
}

// run puts the minion's id in place of %s. A minion chooses its id, which stays inside its word.
func run(h *modules.Host, words []string) (string, error) {
	id, args := h.Config.Text("id"), make([]string, len(words))
	for i, word := range words {
		switch holdsID := strings.Contains(word, "%s"); {
		case strings.HasPrefix(word, "%s") && strings.HasPrefix(id, "-"):
			return "", fmt.Errorf("the id %s would be taken for an option", id)
		case holdsID && word != "%s" && strings.ContainsAny(id, " $`'\";&|<>(){}!*?[]#~"):
			return "", fmt.Errorf("the id %s is not put into a longer argument, which a shell may read; pass %%s as an argument of its own", id)
		}
		args[i] = strings.ReplaceAll(word, "%s", id)
	}
	return h.Output(modules.Command{Args: args, KeepLocale: true, Timeout: commandTime})
}
