package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"brine/internal/event"
	"brine/internal/value"
)

// streamEvents sends server-sent events. A browser's EventSource cannot set headers, so the query may hold the token.
func streamEvents(x *exchange) (value.Value, error) {
	query := x.r.URL.Query()
	if err := x.resume(cmp.Or(query.Get("token"), query.Get("salt_token"), x.token())); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(x.r.Context())
	defer cancel()
	go func() {
		defer cancel()
		x.awaitSessionEnd(ctx)
	}()
	next := x.master.Listen(ctx, x.caller)
	x.w.Header().Set("Content-Type", "text/event-stream")
	err := x.send("retry: 400\n")
	for err == nil && ctx.Err() == nil {
		err = x.sendEvent(next())
	}
	return nil, nil
}

func (x *exchange) awaitSessionEnd(ctx context.Context) {
	for x.users.Check(x.session) == nil {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
}

func (x *exchange) sendEvent(tag string, data value.Value, err error) error {
	if err != nil {
		if errors.Is(err, event.ErrTooSlow) {
			x.log.Warn("a reader of /events is dropped: "+err.Error(), "user", x.caller.Name)
		}
		return err
	}
	text, err := encodeJSON(value.MapOf("tag", tag, "data", data))
	if err != nil {
		x.log.Warn("an event cannot be sent: " + err.Error())
		return nil
	}
	return x.send("tag: " + tag + "\ndata: " + text + "\n\n")
}

func (x *exchange) send(text string) error {
	_, err := fmt.Fprint(x.w, text)
	return cmp.Or(err, http.NewResponseController(x.w).Flush())
}

// takeHook fires an event. Whatever the path, its tag starts with salt/netapi/hook, which minions may not use.
func takeHook(x *exchange) (value.Value, error) {
	tag := strings.Join(append([]string{"salt/netapi/hook"}, x.below...), "/")
	if len(tag) > event.MaxTag || slices.Contains(x.below, "..") {
		return nil, fmt.Errorf("a hook's path has at most %d bytes, and no '..'", event.MaxTag)
	}
	text, document, err := x.body()
	if err != nil {
		return nil, err
	}
	if !value.Truth(document) {
		document = value.NewMap(0)
	}
	if x.caller.External {
		x.master.Audit(x.caller, "sent hook", tag)
	}
	data := value.MapOf("body", text, "post", document, "headers", x.hookHeaders())
	return value.MapOf("success", true), x.master.Hook(tag, data, x.r.Header.Values("Authorization"))
}

// hookHeaders leaves out those that hold a token of the API.
func (x *exchange) hookHeaders() *value.Map {
	headers := value.NewMap(len(x.r.Header))
	for _, name := range slices.Sorted(maps.Keys(x.r.Header)) {
		headers.Set(name, value.String(strings.Join(x.r.Header[name], ", ")))
	}
	take(headers, tokenHeader, "Cookie")
	headers.Update(value.MapOf("Host", x.r.Host, "Remote-Addr", x.from.String()))
	return headers
}
