package api

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"brine/internal/control"
	"brine/internal/value"
	"brine/pubsub"
)

// callChunk is a chunk for a runner or a wheel function, whose keywords may stand beside the other fields.
type callChunk struct {
	Function string        `arg:"fun,required"`
	Args     []value.Value `arg:"arg" alias:"args"` // the alias is pepper's
	Keywords *value.Map    `arg:"kwarg"`
	Timeout  seconds       `arg:"timeout"`
	Full     bool          `arg:"full_return"`
	Others   *value.Map    `arg:"kwargs,keywords"`
}

func (x *exchange) callCommand(client string, chunk *value.Map) (command, error) {
	given, err := bind[callChunk](client, chunk)
	keywords := value.NewMap(0)
	keywords.Update(given.Keywords)
	keywords.Update(given.Others)
	kind, async := strings.CutSuffix(client, "_async")
	caller, call := x.caller, x.invocation(given.Function, given.Args, keywords)
	return func() ([]value.Value, error) {
		jid, ended, err := x.master.Call(caller, kind, call, async)
		tag := "salt/" + strings.Replace(kind, "runner", "run", 1) + "/" + jid
		if err != nil || async {
			return []value.Value{value.MapOf("tag", tag, "jid", jid)}, err
		}
		result, err := x.await(jid, ended, cmp.Or(given.Timeout.Duration, x.config.Seconds("rest_timeout")))
		answer := control.Answer(result)
		data := value.MapOf("fun", kind+"."+given.Function, "jid", jid, "user", caller.Name, "return", answer, "success", result.Code == 0)
		if kind == "wheel" {
			data.Set("tag", value.String(tag))
			answer = value.MapOf("tag", tag, "data", data)
		} else if given.Full {
			answer = value.MapOf("tag", tag+"/ret", "data", data)
		}
		return []value.Value{answer}, err
	}, err
}

func (x *exchange) await(jid string, ended <-chan pubsub.Result, timeout time.Duration) (pubsub.Result, error) {
	select {
	case result := <-ended:
		return result, nil
	case <-x.r.Context().Done():
	case <-time.After(timeout):
	}
	return pubsub.Result{}, failure(http.StatusGatewayTimeout, "the job %s has not ended in time, and goes on; raise timeout, or use the client that ends in _async", jid)
}

// callOnMaster calls a function for one of the API's own paths. Its failure gets a status.
func (x *exchange) callOnMaster(kind, name string, keywords *value.Map, status int) (*value.Map, error) {
	answer, err := x.runOne(value.MapOf("client", kind, "fun", name, "kwarg", keywords, "full_return", true))
	if err != nil {
		return nil, err
	}
	data := answer.(*value.Map).At("data").(*value.Map)
	returned, isMap := data.At("return").(*value.Map)
	if !isMap { // each of these functions returns a map, or else why it has failed
		return nil, failure(status, "%s", value.Str(data.At("return")))
	}
	return returned, nil
}
