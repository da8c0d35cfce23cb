package highstate

import (
	"cmp"
	"slices"

	"brine/internal/fileserver"
	"brine/internal/highstate/compile"
	"brine/internal/highstate/engine"
	"brine/internal/highstate/memory"
	"brine/internal/pack"
	"brine/internal/value"
)

// remember keeps a real run for state.drift. One that is known already costs a digest and no write.
func (j *Job) remember(req request, chunks []*compile.Chunk, results []*engine.Result) (err error) {
	defer value.Catch(&err)
	holding, fruitless := make(map[*compile.Chunk]bool, len(results)), map[*compile.Chunk]bool{}
	for _, result := range results {
		holding[result.Chunk] = holds(result)
		if result.Status == engine.Failed && !result.Changed() {
			fruitless[result.Chunk] = true
		}
	}
	vault, err := memory.Open(j.Config)
	if err != nil {
		return err
	}
	pillar, _ := j.Pillar() // a run with a broken pillar does not begin
	run := memory.Run{Origin: req.origin, Partial: req.partial || req.onlyID != "", Env: j.Saltenv, Pillar: pack.Of(pillar)}
	run.Named = j.Config.Text("saltenv") != ""
	made := append([]byte(run.Origin+"\x00"+run.Env+"\x00"+j.Config.Text("saltenv")+"\x00"), run.Pillar...)
	for _, file := range j.filesRead() {
		made = append(append(made, file.Path...), file.Hash[:]...)
	}
	for _, chunk := range chunks {
		made = appendChunk(made, chunk)
		if holding[chunk] {
			made = append(made, '+')
		}
	}
	if run.Digest = vault.Digest(made); vault.Knows(run.Digest) {
		return nil
	}
	ran := func(chunk *compile.Chunk) bool { _, ran := holding[chunk]; return ran }
	for _, chunk := range chunks {
		if !ran(chunk) {
			continue
		}
		state := memory.StateOf(chunk, holding[chunk])
		if fruitless[chunk] {
			state.Subjects = nil // what earlier runs said about them stands
		}
		run.States = append(run.States, state)
	}
	run.Secrets, run.Tree = j.Secrets(), memory.TreeOf(j.Files)
	return vault.Add(run)
}

func appendChunk(to []byte, c *compile.Chunk) []byte {
	for _, text := range []string{c.Module, c.Function, c.ID, c.SLS, c.Env} {
		to = append(append(to, text...), 0)
	}
	return append(to, pack.Of(c.Args)...)
}

// filesRead returns the files of the tree that the job has found, in order.
func (j *Job) filesRead() []fileserver.File {
	files := slices.DeleteFunc(j.Files.Reads().Files, func(file fileserver.File) bool { return !file.Found })
	slices.SortFunc(files, func(a, b fileserver.File) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Env, b.Env)) })
	return files
}

// holds says whether a state describes how the run has left the host, so that a later step for it is drift.
func holds(result *engine.Result) bool {
	c := result.Chunk
	if result.Status != engine.Succeeded || slices.ContainsFunc(c.Requisites, isTrigger) {
		return false
	}
	return !isAction(c) || result.Guarded || c.Args.Has("unless") || c.Args.Has("creates")
}

func isTrigger(r compile.Requisite) bool {
	switch r.Kind {
	case compile.Onchanges, compile.OnchangesAny, compile.Onfail, compile.OnfailAny, compile.OnfailAll, compile.Prereq:
		return true
	}
	return false
}

// isAction says whether a state has a step whatever the host is like.
func isAction(c *compile.Chunk) bool {
	switch c.Module {
	case "cmd", "module", "test", "event", "environ", "saltutil", "http", "mysql_query":
		return true
	}
	return c.Module == "file" && c.Function == "touch"
}
