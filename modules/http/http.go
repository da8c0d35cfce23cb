// Package http sends HTTP requests for templates and operators. It may import modules and the packages below it.
package http

import (
	"context"
	"errors"
	"time"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

type queryArgs struct {
	URL string `arg:"url,required" doc:"An http:// or https:// URL."`
	Request
	Decode     bool   `arg:"decode" doc:"Parse the body, and return it as 'dict'."`
	DecodeType string `arg:"decode_type" default:"auto" doc:"json, yaml or plain; with auto, the Content-Type decides."`
	Status     bool   `arg:"status" doc:"Return the status code."`
	Headers    bool   `arg:"headers" doc:"Return the response's headers."`
	Text       bool   `arg:"text" doc:"Return the body as 'text' too."`
	TextOut    string `arg:"text_out" doc:"A file to write the body to."`
	RaiseError bool   `arg:"raise_error" default:"True" doc:"For a status other than 2xx, return 'error' and 'status' alone."`
	DecodeBody bool   `arg:"decode_body" default:"True" doc:"Return the body as text, not as bytes."`
}

type waitArgs struct {
	queryArgs
	WaitFor  float64 `arg:"wait_for" default:"300" doc:"Seconds after which to give up."`
	Interval float64 `arg:"request_interval" default:"1" doc:"Seconds between requests."`
}

// Lacks are Salt's arguments that no request takes.
var Lacks = []string{
	"cookies", "cookie_jar", "cookie_format", "persist_session", "session_cookie_jar", "data_render", "data_renderer",
	"header_render", "header_renderer", "template_dict", "test", "test_url", "node", "port", "opts", "headers_out", "decode_out",
	"stream", "streaming_callback", "header_callback", "handle", "formdata", "formdata_fieldname", "formdata_filename",
}

// Functions returns the http functions. They count as writing, since a request may change anything.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{
			Name: "http.query", Example: "https://example.org/health status=True", Lacks: Lacks,
			Doc: "Send an HTTP request, and return the response's 'body', or else an 'error'.",
		}, query),
		modules.Declare(function.Info{
			Name: "http.wait_for_successful_query", Example: "http://localhost:8080/ wait_for=60", Lacks: Lacks,
			Doc: "Repeat http.query until it gives no error, or the time is up.",
		}, waitForSuccess),
	}
}

func query(h *modules.Host, a queryArgs) (*value.Map, error) {
	client, err := a.client(h)
	if err != nil {
		return nil, err
	}
	request, err := a.build(h, a.URL)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return a.unreachable(errors.Unwrap(err)), nil // the outer error quotes the URL, which may hold a token
	}
	defer response.Body.Close()
	return a.describe(h, response)
}

// Ask sends the request, and returns the "status" and the "body", whatever the status is, or else an "error".
func (r Request) Ask(h *modules.Host, location string) (*value.Map, error) {
	return query(h, queryArgs{URL: location, Request: r, Status: true, DecodeBody: true})
}

func waitForSuccess(h *modules.Host, a waitArgs) (result *value.Map, err error) {
	err = Repeat(h, a.WaitFor, a.Interval, func() (bool, error) {
		result, err = query(h, a.queryArgs)
		return !result.Has("error"), err
	})
	return result, err
}

// Repeat tries something, with an interval of seconds, until it is done, fails or has taken more seconds than limit.
func Repeat(h *modules.Host, limit, interval float64, try func() (done bool, err error)) error {
	deadline := time.Now().Add(seconds(limit))
	for {
		if done, err := try(); done || err != nil || time.Now().After(deadline) {
			return err
		}
		select {
		case <-h.Ctx.Done():
			return context.Cause(h.Ctx)
		case <-time.After(seconds(interval)):
		}
	}
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }
