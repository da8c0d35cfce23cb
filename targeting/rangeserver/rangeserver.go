// Package rangeserver asks a range server (Seco range, over HTTP) which hosts
// an expression such as "%web,-%web:DOWN" stands for. It imports no other package of Brine.
package rangeserver

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	timeout   = 10 * time.Second
	maxAnswer = 16 << 20
)

// Hook returns the function that targeting.Options.Range takes, for a server given as HOST:PORT.
func Hook(ctx context.Context, server string) func(expression string) ([]string, error) {
	return func(expression string) ([]string, error) {
		hosts, err := expand(ctx, server, expression)
		if err != nil {
			return nil, fmt.Errorf("range_server %s cannot expand '%s': %w", server, expression, err)
		}
		return hosts, nil
	}
}

func expand(ctx context.Context, server, expression string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// The whole query is the expression, and the server does not take "+" for a space.
	query := strings.ReplaceAll(url.QueryEscape(expression), "+", "%20")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+server+"/range/list?"+query, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if fault := response.Header.Get("RangeException"); fault != "" {
		return nil, fmt.Errorf("it says %q", fault)
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answers with status %d", response.StatusCode)
	}
	answer, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxAnswer))
	return strings.Fields(string(answer)), err
}
