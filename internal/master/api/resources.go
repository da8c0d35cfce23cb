package api

import (
	"archive/tar"
	"cmp"
	"errors"
	"mime"
	"net/http"
	"path"
	"time"

	"brine/internal/value"
)

// name returns the part of the path after the route's, or "".
func (x *exchange) name() string { return path.Join(x.below...) }

func showMinions(x *exchange) (value.Value, error) {
	grains, err := x.runOne(value.MapOf("client", "local", "tgt", cmp.Or(x.name(), "*"), "fun", "grains.items"))
	return returning(grains), err
}

func startJobs(x *exchange) (value.Value, error) {
	if x.name() != "" {
		return nil, errors.New("post to /minions, and name the minions in tgt")
	}
	receipts, err := x.runBody(func(chunk *value.Map) error {
		chunk.Set("client", value.String("local_async"))
		return nil
	})
	var links []*value.Map
	for _, receipt := range receipts {
		if jid, sent := receipt.(*value.Map).Get("jid"); sent {
			links = append(links, value.MapOf("href", path.Join("/", x.Prefix, "jobs", value.Str(jid))))
		}
	}
	x.status = http.StatusAccepted
	return value.MapOf("return", value.NewList(receipts...), "_links", value.MapOf("jobs", links)), err
}

func showJobs(x *exchange) (value.Value, error) {
	if x.name() == "" {
		jobs, err := x.callOnMaster("runner", "jobs.list_jobs", nil, http.StatusServiceUnavailable)
		return returning(jobs), err
	}
	job, err := x.callOnMaster("runner", "jobs.list_job", value.MapOf("jid", x.name()), http.StatusNotFound)
	results, _ := job.At("Result").(*value.Map)
	returned := value.NewMap(results.Len())
	for minion, result := range results.All() {
		returned.SetKey(minion, value.Copy(result.(*value.Map).At("return"))) // a copy, or YAML would make it an alias
	}
	return value.MapOf("info", value.NewList(job), "return", value.NewList(returned)), err
}

func showKeys(x *exchange) (value.Value, error) {
	name, keywords := "key.list_all", value.NewMap(0)
	if x.name() != "" {
		name, keywords = "key.finger", value.MapOf("match", x.name())
	}
	keys, err := x.callOnMaster("wheel", name, keywords, http.StatusServiceUnavailable)
	return value.MapOf("return", keys), err
}

// makeKey answers with a tar file that holds the key pair of a new, accepted minion.
func makeKey(x *exchange) (value.Value, error) {
	chunk, err := x.chunk()
	if err != nil {
		return nil, err
	}
	if chunk.Has("username") || chunk.Has("token") {
		err = x.identify(chunk)
	} else {
		err = x.resume(x.token())
	}
	if err != nil {
		return nil, err
	}
	take(chunk, "client", "fun")
	if id, found := take(chunk, "mid").Get("mid"); found {
		chunk.Set("id_", id)
	}
	pair, err := x.callOnMaster("wheel", "key.gen_accept", chunk, http.StatusBadRequest)
	if err != nil {
		return nil, err
	}
	if pair.Len() == 0 {
		return nil, failure(http.StatusConflict, "this minion has a key already; force=true replaces it")
	}
	x.w.Header().Set("Content-Type", "application/x-tar")
	x.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": "saltkeys-" + value.Str(chunk.At("id_")) + ".tar"}))
	archive := tar.NewWriter(x.w)
	defer archive.Close()
	for _, file := range []struct {
		name, field string
		mode        int64
	}{{"minion.pub", "pub", 0o644}, {"minion.pem", "priv", 0o400}} {
		text := value.Str(pair.At(file.field))
		// Only a client that has gone makes these fail.
		_ = archive.WriteHeader(&tar.Header{Name: file.name, Mode: file.mode, Size: int64(len(text)), ModTime: time.Now()})
		_, _ = archive.Write([]byte(text))
	}
	return nil, nil
}
