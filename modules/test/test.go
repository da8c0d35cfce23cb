// Package test has the functions that try out a minion and the way to it.
// It may import modules, modules/config and the packages below them.
package test

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/config"
)

// Functions returns the test.* functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "test.ping", Effect: function.Pure,
			Doc: "Return True, to show that the minion answers."}, constant(true)),
		modules.Declare(function.Info{Name: "test.true", Effect: function.Pure,
			Doc: "Return True."}, constant(true)),
		modules.Declare(function.Info{Name: "test.false", Effect: function.Pure,
			Doc: "Return False."}, constant(false)),
		modules.Declare(function.Info{Name: "test.echo", Effect: function.Pure, Example: "hello",
			Doc: "Return the argument."}, echo),
		modules.Declare(function.Info{Name: "test.outputter", Effect: function.Pure, Example: "'{a: [1, 2]}'",
			Doc: "Return the argument, to try an outputter on it."}, outputter),
		modules.Declare(function.Info{Name: "test.arg", Aliases: []string{"test.arg_clean"}, Effect: function.Pure, Example: "1 two three=3",
			Doc: "Return the arguments as the minion understood them."}, arg),
		modules.Declare(function.Info{Name: "test.arg_repr", Effect: function.Pure, Example: "1 two three=3",
			Doc: "Return the arguments as Python would print them."}, argRepr),
		modules.Declare(function.Info{Name: "test.arg_type", Effect: function.Pure, Example: "1 two three=3",
			Doc: "Return the type of each argument."}, argType),
		modules.Declare(function.Info{Name: "test.kwarg", Effect: function.Pure, Example: "three=3",
			Doc: "Return the keyword arguments."}, kwarg),
		modules.Declare(function.Info{Name: "test.sleep", Effect: function.Reads, Example: "5",
			Doc: "Wait, and return True."}, sleep),
		modules.Declare(function.Info{Name: "test.rand_sleep", Effect: function.Reads, Example: "10",
			Doc: "Wait for a random time, and return True."}, randSleep),
		modules.Declare(function.Info{Name: "test.retcode", Effect: function.Pure, Example: "3",
			Doc: "Return True with an exit status."}, retcode),
		modules.Declare(function.Info{Name: "test.exception", Effect: function.Pure,
			Doc: "Fail with a message."}, exception),
		modules.Declare(function.Info{Name: "test.assertion", Effect: function.Pure, Example: "False",
			Doc: "Fail unless the argument is true."}, assertion),
		modules.Declare(function.Info{Name: "test.cross_test", Example: "grains.get '[os]'",
			Doc: "Call another function."}, crossTest),
		modules.Declare(function.Info{Name: "test.try", Example: "grains.get key=os",
			Doc: "Call another function, and return None if it fails."}, try),
		modules.Declare(function.Info{Name: "test.conf_test", Effect: function.Pure,
			Doc: "Return the option test.foo."}, confTest),
		modules.Declare(function.Info{Name: "test.get_opts", Aliases: []string{"test.opts_pkg"}, Effect: function.Pure,
			Doc: "Return every setting, with the grains and the pillar."}, config.Items),
		modules.Declare(function.Info{Name: "test.version", Effect: function.Pure,
			Doc: "Return the release of Salt that Brine follows."}, saltVersion),
		modules.Declare(function.Info{Name: "test.versions_information", Effect: function.Pure,
			Doc: "Return the versions of Brine, its libraries and the system."}, versionsInformation),
		modules.Declare(function.Info{Name: "test.versions_report", Aliases: []string{"test.versions"}, Effect: function.Pure,
			Doc: "Return test.versions_information as text."}, versionsReport),
		modules.Declare(function.Info{Name: "test.fib", Effect: function.Reads, Example: "20",
			Doc: "Return a Fibonacci number, and the seconds that it took."}, fib),
		modules.Declare(function.Info{Name: "test.collatz", Effect: function.Reads, Example: "27",
			Doc: "Return the Collatz sequence from a number, and the seconds that it took."}, collatz),
		modules.Declare(function.Info{Name: "test.random_hash", Aliases: []string{"test.rand_str"}, Effect: function.Reads,
			Doc: "Return the hash of a random number, in hexadecimal."}, randomHash),
	}
}

func constant(result bool) func(*modules.Host, modules.NoArgs) (bool, error) {
	return func(*modules.Host, modules.NoArgs) (bool, error) { return result, nil }
}

type sleepArgs struct {
	Seconds float64 `arg:"length,required" doc:"The seconds to wait."`
}

func sleep(h *modules.Host, args sleepArgs) (bool, error) {
	if !(args.Seconds >= 0 && args.Seconds < 1e9) {
		return false, errors.New("the time to sleep must be from 0 to a billion seconds")
	}
	select {
	case <-time.After(time.Duration(args.Seconds * float64(time.Second))):
		return true, nil
	case <-h.Ctx.Done():
		return false, context.Cause(h.Ctx)
	}
}

type randSleepArgs struct {
	Max float64 `arg:"max" default:"60" doc:"The most seconds to wait."`
}

func randSleep(h *modules.Host, args randSleepArgs) (bool, error) {
	return sleep(h, sleepArgs{rand.Float64() * args.Max})
}

type retcodeArgs struct {
	Code int `arg:"code" default:"42" doc:"The exit status."`
}

func retcode(_ *modules.Host, args retcodeArgs) (bool, error) {
	return true, modules.ExitUnlessZero(args.Code)
}

type exceptionArgs struct {
	Message string `arg:"message" default:"Test Exception" doc:"The message."`
}

func exception(_ *modules.Host, args exceptionArgs) (value.Value, error) {
	return nil, errors.New(args.Message)
}

type assertionArgs struct {
	Assertion value.Value `arg:"assertion,required" doc:"Any value."`
}

func assertion(_ *modules.Host, args assertionArgs) (value.Value, error) {
	if !value.Truth(args.Assertion) {
		return nil, errors.New("AssertionError")
	}
	return nil, nil
}

type crossTestArgs struct {
	Function string        `arg:"func,required" doc:"The function to call."`
	Args     []value.Value `arg:"args" doc:"Its positional arguments."`
}

func crossTest(h *modules.Host, args crossTestArgs) (value.Value, error) {
	return h.Call(args.Function, function.Args{Positional: args.Args})
}

type tryArgs struct {
	Function    string     `arg:"module,required" doc:"The function to call."`
	ReturnError bool       `arg:"return_try_exception" doc:"Return the error's message instead of None."`
	Keywords    *value.Map `arg:"kwargs,keywords" doc:"The function's arguments."`
}

func try(h *modules.Host, args tryArgs) (value.Value, error) {
	result, err := h.Evaluate(args.Function, function.Args{Keywords: args.Keywords})
	if err != nil && args.ReturnError {
		return value.String(err.Error()), nil
	}
	return result, nil
}

func confTest(h *modules.Host, _ modules.NoArgs) (value.Value, error) {
	return h.Call("config.option", function.Positional("test.foo"))
}
