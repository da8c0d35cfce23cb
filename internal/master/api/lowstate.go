package api

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/words"
	"brine/internal/yaml"
	"brine/pubsub"
)

var clients = []string{"local", "local_async", "local_batch", "local_subset", "runner", "runner_async", "wheel", "wheel_async"}

// A command is a chunk that has been read. It returns its items of the answer's list.
type command func() ([]value.Value, error)

func returning(items ...value.Value) *value.Map {
	return value.MapOf("return", value.NewList(items...))
}

func welcome(*exchange) (value.Value, error) {
	return value.MapOf("return", "Welcome", "clients", clients), nil
}

func runAsUser(x *exchange) (value.Value, error) {
	items, err := x.runBody(func(*value.Map) error { return nil })
	return returning(items...), err
}

func runWithCredentials(x *exchange) (value.Value, error) {
	items, err := x.runBody(x.identify)
	return returning(items...), err
}

// runBody reads every chunk, after prepare, before it runs the first.
func (x *exchange) runBody(prepare func(chunk *value.Map) error) (items []value.Value, err error) {
	chunks, err := x.chunks()
	commands := make([]command, len(chunks))
	for i, chunk := range chunks {
		if err := prepare(chunk); err != nil {
			return nil, err
		}
		if commands[i], err = x.commandOf(chunk); err != nil {
			return nil, err
		}
	}
	for i, run := range commands {
		more, err := run()
		if err != nil && i > 0 {
			err = fmt.Errorf("command %d, after those before it had run: %w", i+1, err)
		}
		if items = append(items, more...); err != nil {
			return nil, err
		}
	}
	return items, err
}

// runOne runs a chunk that gives one item.
func (x *exchange) runOne(chunk *value.Map) (value.Value, error) {
	run, err := x.commandOf(chunk)
	if err != nil {
		return nil, err
	}
	items, err := run()
	if err != nil {
		return nil, err
	}
	return items[0], nil
}

func (x *exchange) commandOf(chunk *value.Map) (command, error) {
	take(chunk, credentialFields...)
	client := value.Str(take(chunk, "client").At("client"))
	switch {
	case !slices.Contains(clients, client):
		return nil, fmt.Errorf("Invalid client specified: '%.100s'. The clients are %s", client, strings.Join(clients, ", "))
	case !slices.Contains(x.config.Texts("netapi_enable_clients"), client):
		return nil, fmt.Errorf("Client disabled: '%s'. List it in the master's setting netapi_enable_clients", client)
	}
	if text, isText := chunk.At("kwarg").(value.String); isText { // as in a form
		keywords, err := yaml.Load(source.Text{File: "kwarg", Content: string(text)})
		if err != nil {
			return nil, err
		}
		chunk.Set("kwarg", keywords)
	}
	if strings.HasPrefix(client, "local") {
		return x.jobCommand(client, chunk)
	}
	return x.callCommand(client, chunk)
}

// invocation reads the arguments of a form, which are all text, as words of a command line.
func (x *exchange) invocation(name string, positional []value.Value, keywords *value.Map) pubsub.Invocation {
	if x.bodyType() != formType {
		return words.Typed(name, function.Args{Positional: positional, Keywords: keywords})
	}
	call := words.Typed(name, function.Args{Keywords: keywords})
	call.Words = value.Strs(positional)
	return call
}
