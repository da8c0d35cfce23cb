package cp

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/atomicfile"
	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/fetch"
	"brine/modules/file"
)

type transferArgs struct {
	urlArgs
	Dest string `arg:"dest,required" doc:"Where it goes. An existing folder, or a path that ends in a slash, gets it under its own name."`
}

type makeDirsArgs struct {
	MakeDirs bool `arg:"makedirs" doc:"Make missing parent folders."`
}

type namesArgs struct {
	Template string `arg:"template" doc:"An engine that renders path and dest first."`
	Gzip     int    `arg:"gzip" doc:"Makes no difference to the result, and Brine sends files as they are."`
}

func (a namesArgs) render(h *modules.Host, transfer *transferArgs) (err error) {
	for _, name := range []*string{&transfer.URL, &transfer.Dest} {
		if a.Template != "" && err == nil {
			*name, err = h.Renderer().Text(a.Template, render.Template{Text: source.Text{File: "the path", Content: *name}, Env: h.Saltenv})
		}
	}
	return err
}

var errNoParent = errors.New("Parent directory not present")

// place returns the path that a file of this URL gets, and sees to its folder.
func (a makeDirsArgs) place(h *modules.Host, location, dest string) (string, error) {
	if info, err := os.Stat(dest); strings.HasSuffix(dest, "/") || err == nil && info.IsDir() {
		location, _, _ = strings.Cut(location, "?")
		_, name := path.Split(location)
		dest = filepath.Join(dest, filepath.Clean("/"+cmp.Or(name, "index.html")))
	}
	if a.MakeDirs {
		return dest, file.Perms{}.MakeFolders(h, filepath.Dir(dest))
	}
	if _, err := os.Stat(filepath.Dir(dest)); err != nil {
		return "", fmt.Errorf("%w: make %s first, or set makedirs=True", errNoParent, filepath.Dir(dest))
	}
	return dest, nil
}

// deliver puts a source at dest, or for "" into the cache, unless it is there already. It returns the path.
func (a makeDirsArgs) deliver(h *modules.Host, from fetch.Source, dest string) (string, error) {
	found, err := fetch.GetSource(h, from)
	if err != nil {
		return "", err
	}
	if dest == "" {
		return found.Path()
	}
	wanted, err := found.Digest()
	if err == nil {
		dest, err = a.place(h, found.URL, dest)
	}
	if actual, _ := fetch.SumFile(wanted.Type, dest); err != nil || actual == wanted { // what cannot be read is replaced
		return dest, err
	}
	content, err := found.Open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	return dest, atomicfile.Replace(dest, content, file.Perms{}.Options(h))
}

type getFileArgs struct {
	transferArgs
	fetch.EnvArgs
	makeDirsArgs
	namesArgs
}

func getFile() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.get_file", Doc: "Copy a file to this host, and return its path: '' if there is no such file, False if the folder for it is missing.", Example: "salt://motd /etc/motd",
	}, func(h *modules.Host, a getFileArgs) (value.Value, error) {
		h = a.On(h)
		if err := a.render(h, &a.transferArgs); err != nil {
			return nil, err
		}
		dest, err := a.deliver(h, fetch.Source{URL: a.URL}, a.Dest)
		if errors.Is(err, errNoParent) {
			h.Log.Error(err.Error())
			return value.Bool(false), modules.Exit(1)
		}
		return orIfMissing(dest, err, value.String(""))
	})
}

type getURLArgs struct {
	urlArgs
	Dest value.Value `arg:"dest" default:"''" doc:"Where it goes; by default into the cache. With None, the content is returned."`
	fetch.EnvArgs
	makeDirsArgs
	Hash string `arg:"source_hash" doc:"The file's digest."`
}

func getURL() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.get_url", Doc: "Download a file, and return its path.", Example: "https://example.com/app.tar /tmp/app.tar",
	}, func(h *modules.Host, a getURLArgs) (value.Value, error) {
		from := fetch.Source{URL: a.URL, Hash: a.Hash}
		if a.Dest == nil {
			return textOf(a.On(h), from)
		}
		dest, err := a.deliver(a.On(h), from, value.Str(a.Dest))
		return orIfMissing(dest, err, value.Bool(false))
	})
}

func textOf(h *modules.Host, from fetch.Source) (value.Value, error) {
	var text string
	found, err := fetch.GetSource(h, from)
	if err == nil {
		text, err = found.Text()
	}
	return orIfMissing(text, err, value.Bool(false))
}

type urlEnvArgs struct {
	urlArgs
	fetch.EnvArgs
}

func getFileStr() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.get_file_str", Effect: function.Reads, Doc: "Return a file's content, or False if there is no such file.", Example: "salt://motd",
	}, func(h *modules.Host, a urlEnvArgs) (value.Value, error) {
		return textOf(a.On(h), fetch.Source{URL: a.URL})
	})
}

type getTemplateArgs struct {
	transferArgs
	Template string `arg:"template" default:"jinja" doc:"The engine: jinja or pongo2."`
	fetch.EnvArgs
	makeDirsArgs
	Context   *value.Map `arg:"context" doc:"Variables for the template."`
	Variables *value.Map `arg:"kwargs,keywords" doc:"More of them."`
}

func getTemplate() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.get_template", Example: "salt://motd.jinja /etc/motd",
		Doc: "Render a template into a file, and return its path, or '' if there is no such template.",
	}, func(h *modules.Host, a getTemplateArgs) (value.Value, error) {
		h = a.On(h)
		found, err := fetch.Get(h, a.URL)
		if err != nil {
			return orIfMissing("", err, value.String(""))
		}
		a.Variables.Update(a.Context)
		text, err := found.Render(h, a.Template, a.Variables)
		if err != nil {
			return nil, err
		}
		if a.Dest == "" {
			dest := h.Config.DataPath("rendered", filepath.Clean("/"+h.Saltenv), filepath.Clean("/"+found.URL))
			return value.String(dest), fetch.Store(dest, strings.NewReader(text))
		}
		dest, err := a.place(h, found.URL, a.Dest)
		if err != nil {
			return nil, err
		}
		// As in Salt, a new file is private: it may hold pillar.
		return value.String(dest), atomicfile.Replace(dest, strings.NewReader(text), atomicfile.Options{NewMode: 0o600})
	})
}

type getDirArgs struct {
	transferArgs
	fetch.EnvArgs
	namesArgs
}

func getDir() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.get_dir", Doc: "Copy a folder of the state tree into the folder dest, and list the files and empty folders.", Example: "salt://site /var/www",
	}, func(h *modules.Host, a getDirArgs) ([]string, error) {
		h = a.On(h)
		if err := a.render(h, &a.transferArgs); err != nil {
			return nil, err
		}
		t, err := readTree(h, a.URL, file.Filter{})
		if err != nil {
			return nil, err
		}
		destOf := func(ref fileserver.Ref) string {
			return filepath.Join(a.Dest, path.Base(t.Path), strings.TrimPrefix(ref.Path, t.Path))
		}
		made := []string{}
		for _, ref := range t.files {
			dest, err := makeDirsArgs{true}.deliver(h, fetch.Source{URL: urlOf(ref)}, destOf(ref))
			if err != nil {
				return nil, err
			}
			made = append(made, dest)
		}
		for _, ref := range t.emptyFolders {
			if err := (file.Perms{}).MakeFolders(h, destOf(ref)); err != nil {
				return nil, err
			}
			made = append(made, destOf(ref))
		}
		slices.Sort(made)
		return made, nil
	})
}
