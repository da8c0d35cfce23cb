package file

import (
	"errors"
	"fmt"

	"brine/internal/value"
	"brine/modules/fetch"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

// EditStates returns the states that edit the text of a file.
func EditStates() []*states.Func {
	return []*states.Func{appendState(), prepend(), replace(), line(), blockreplace(), keyvalue(), comment(), uncomment(), patch()}
}

const noChanges = "No changes needed to be made"

// edited returns the Change of file.replace, file.line or file.blockreplace.
func edited(plan *fileplan.Plan, found fileplan.Found, show file.ShowArgs, would string) *states.Change {
	if found.Rewrites {
		plan.Report("diff", show.Result(found.Diff))
	}
	plan.ReportAll(found.Perms)
	if plan.Empty() {
		return states.Unchanged(noChanges)
	}
	return plan.Change(would, "Changes were made")
}

// isMissing says whether nothing is at path, and no pending step could put something there.
func isMissing(c *states.Context, plan *fileplan.Plan, path string) bool {
	entry, err := plan.Stat(path)
	return err == nil && !entry.Exists && !c.Forecast.Opaque()
}

// snippetArgs name the sources of text that goes into a file.
type snippetArgs struct {
	Source       fetch.Sources `arg:"source" doc:"A URL or path that gives the text; or a list, of which the first that exists is used."`
	SourceHash   string        `arg:"source_hash" doc:"The digest of the source."`
	Template     string        `arg:"template" default:"jinja" doc:"The engine that renders the sources."`
	Sources      fetch.Sources `arg:"sources" doc:"Several sources, which are all used."`
	SourceHashes []string      `arg:"source_hashes" doc:"Their digests, in order."`
	Defaults     *value.Map    `arg:"defaults" doc:"Variables for the template."`
	Context      *value.Map    `arg:"context" doc:"Variables for the template, which win over defaults."`
}

// snippets returns the rendered text of each source.
func (a snippetArgs) snippets(c *states.Context, plan *fileplan.Plan) (texts []string, err error) {
	requests, err := a.requests()
	if err != nil {
		return nil, err
	}
	for _, args := range requests {
		args.KeepSource, args.VerifySSL = true, true
		text, err := renderSource(c, plan, fetch.Request{Args: args, Fresh: true}, a.Template, a.Defaults, a.Context)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
}

func (a snippetArgs) requests() (requests []fetch.Args, err error) {
	switch {
	case len(a.Source) > 0 && len(a.Sources) > 0:
		return nil, errors.New("source and sources are mutually exclusive")
	case a.SourceHash != "" && len(a.SourceHashes) > 0:
		return nil, errors.New("source_hash and source_hashes are mutually exclusive")
	case len(a.Source) > 0:
		return []fetch.Args{{Source: a.Source, SourceHash: a.SourceHash}}, nil
	}
	for i, source := range a.Sources {
		if i < len(a.SourceHashes) {
			source.Hash = a.SourceHashes[i]
		}
		requests = append(requests, fetch.Args{Source: fetch.Sources{source}})
	}
	return requests, nil
}

func renderSource(c *states.Context, plan *fileplan.Plan, request fetch.Request, engine string, variables ...*value.Map) (string, error) {
	source, err := plan.Source(request)
	if err != nil {
		return "", fmt.Errorf("Failed to load template file: %w", err)
	}
	return renderSnippet(c, source, engine, variables...)
}

func renderSnippet(c *states.Context, source *fetch.File, engine string, variables ...*value.Map) (string, error) {
	vars := value.NewMap(0)
	for _, more := range variables {
		vars.Update(more)
	}
	if !(templateArgs{Template: engine}).rendersTemplate() {
		engine = ""
	}
	text, err := source.Render(c.Host, engine, vars)
	return text, fileplan.MissingIfUnreachable(err)
}
