package cp

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/fetch"
	"brine/modules/file"
)

type cacheFileArgs struct {
	urlEnvArgs
	Hash      string `arg:"source_hash" doc:"The file's digest. A cached copy that has it is not downloaded again."`
	VerifySSL bool   `arg:"verify_ssl" default:"True" doc:"Check the certificate of an https server."`
	UseETag   bool   `arg:"use_etag" doc:"Download again only if the server's ETag has changed."`
}

func cacheFile() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.cache_file", Example: "salt://motd",
		Doc: "Copy a file into the cache, and return the copy's path, or False if there is no such file.",
	}, cache)
}

func cache(h *modules.Host, a cacheFileArgs) (value.Value, error) {
	args := fetch.Args{Source: fetch.Sources{{URL: a.URL, Hash: a.Hash}}, KeepSource: true, VerifySSL: a.VerifySSL, UseETag: a.UseETag}
	var path string
	found, err := fetch.Request{Args: args, Fresh: true}.Resolve(a.On(h))
	if err == nil {
		path, err = found.Path()
	}
	return orIfMissing(path, err, value.Bool(false))
}

type cacheFilesArgs struct {
	URLs []string `arg:"paths,required" doc:"The URLs, as a list or with commas between them."`
	fetch.EnvArgs
}

func cacheFiles() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.cache_files", Doc: "Do cp.cache_file for several files.", Example: "salt://motd,salt://issue",
	}, func(h *modules.Host, a cacheFilesArgs) ([]value.Value, error) {
		if len(a.URLs) == 1 {
			a.URLs = strings.Split(a.URLs[0], ",")
		}
		paths := make([]value.Value, len(a.URLs))
		var err error
		for i := 0; i < len(paths) && err == nil; i++ {
			paths[i], err = cache(h, cacheFileArgs{urlEnvArgs: urlEnvArgs{urlArgs{a.URLs[i]}, a.EnvArgs}, VerifySSL: true})
		}
		return paths, err
	})
}

type cacheDirArgs struct {
	urlEnvArgs
	IncludeEmpty bool `arg:"include_empty" doc:"Also make the empty folders."`
	file.Filter
}

func cacheDir() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.cache_dir", Doc: "Copy a folder of the state tree into the cache, and list the copies.", Example: "salt://site",
	}, cacheTree)
}

func cacheMaster() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.cache_master", Doc: "Copy a whole environment into the cache, and list the copies.",
	}, func(h *modules.Host, a fetch.EnvArgs) ([]string, error) {
		return cacheTree(h, cacheDirArgs{urlEnvArgs: urlEnvArgs{urlArgs{"salt://"}, a}})
	})
}

func cacheTree(h *modules.Host, a cacheDirArgs) ([]string, error) {
	t, err := readTree(a.On(h), a.URL, a.Filter)
	if err != nil {
		return nil, err
	}
	paths := []string{}
	for _, ref := range t.files {
		path, err := makeDirsArgs{}.deliver(h, fetch.Source{URL: urlOf(ref)}, "")
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	for i := 0; a.IncludeEmpty && i < len(t.emptyFolders) && err == nil; i++ {
		path := fetch.CachePath(h, urlOf(t.emptyFolders[i]))
		paths, err = append(paths, path), os.MkdirAll(path, 0o700)
	}
	return paths, err
}

func isCached() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.is_cached", Effect: function.Reads, Doc: "Return the path of a file's copy in the cache, or ''.", Example: "salt://motd",
	}, func(h *modules.Host, a urlEnvArgs) (string, error) {
		path := fetch.CachePath(a.On(h), a.URL)
		if _, err := os.Stat(path); err != nil || path == a.URL {
			return "", nil
		}
		return path, nil
	})
}

func hashFile() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.hash_file", Effect: function.Reads, Example: "salt://motd",
		Doc: "Return a file's digest, of the type that the setting hash_type names, or '' if there is no such file.",
	}, func(h *modules.Host, a urlEnvArgs) (value.Value, error) {
		found, err := fetch.Get(a.On(h), a.URL)
		if err != nil {
			return orIfMissing("", err, value.String(""))
		}
		sum, err := found.Digest()
		if kind := h.Config.Text("hash_type"); err == nil && kind != sum.Type {
			var path string
			if path, err = found.Path(); err == nil {
				sum, err = fetch.SumFile(kind, path)
			}
		}
		return value.Of(sum), err
	})
}

type statFileArgs struct {
	urlEnvArgs
	Octal bool `arg:"octal" default:"True" doc:"If false, return the kernel's number, with the bits for the type."`
}

func statFile() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.stat_file", Effect: function.Reads, Doc: "Return a file's mode, or None if there is no such file.", Example: "salt://tools/deploy",
	}, func(h *modules.Host, a statFileArgs) (value.Value, error) {
		found, err := fetch.Get(a.On(h), a.URL)
		switch {
		case errors.Is(err, fs.ErrNotExist) || err == nil && found.Mode == nil:
			return nil, nil
		case err != nil:
			return nil, err
		case a.Octal:
			return value.String(file.ModeOf(*found.Mode)), nil
		}
		bits, err := strconv.ParseInt(string(file.ModeOf(*found.Mode)), 8, 64)
		return value.Int(syscall.S_IFREG | bits), err
	})
}
