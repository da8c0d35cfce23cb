package file

import (
	"errors"
	"io"
	"os"
	"strings"

	"brine/internal/diff"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/fetch"
)

type readArgs struct {
	pathArgs
	Binary bool `arg:"binary" doc:"Return bytes instead of text."`
}

func read() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.read", Effect: function.Reads, Doc: "Return a file's content.", Example: "/etc/hostname",
	}, func(_ *modules.Host, a readArgs) (value.Value, error) {
		content, err := os.Open(string(a.Path))
		if err != nil {
			return nil, err
		}
		defer content.Close()
		text, err := fetch.ReadText(content, string(a.Path))
		if a.Binary {
			return value.Bytes(text), err
		}
		return value.String(text), err
	})
}

type sumArgs struct {
	pathArgs
	Form string `arg:"form" default:"sha256" doc:"The type of digest, such as md5 or sha512."`
}

type hashArgs struct {
	sumArgs
	ChunkSize int `arg:"chunk_size" doc:"Makes no difference: the file is streamed."`
}

func getHash() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.get_hash", Effect: function.Reads, Doc: "Return the digest of a file.", Example: "/etc/passwd",
	}, func(_ *modules.Host, a hashArgs) (string, error) {
		sum, err := fetch.SumFile(a.Form, string(a.Path))
		return sum.Hex, err
	})
}

func getSum() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.get_sum", Effect: function.Reads, Doc: "Return the digest of a file, or the text 'File not found'.", Example: "/etc/passwd md5",
	}, func(_ *modules.Host, a sumArgs) (string, error) {
		sum, err := fetch.SumFile(a.Form, string(a.Path))
		if IsAbsent(err) || isFolder(string(a.Path)) {
			return "File not found", nil
		}
		return sum.Hex, err
	})
}

type checkHashArgs struct {
	pathArgs
	Hash string `arg:"file_hash,required" doc:"HEX, TYPE=HEX or TYPE:HEX."`
}

func checkHash() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.check_hash", Effect: function.Reads, Doc: "Say whether a file has a digest.", Example: "/etc/motd md5=d41d8cd98f00b204e9800998ecf8427e",
	}, func(_ *modules.Host, a checkHashArgs) (bool, error) {
		// A digest that is labelled with its type, and has the wrong length, is merely not the file's.
		kind, hex, labelled := strings.Cut(strings.Replace(a.Hash, ":", "=", 1), "=")
		expected := fetch.Digest{Type: kind, Hex: strings.ToLower(hex)}
		if !labelled {
			var err error
			if expected, err = fetch.ParseDigest(a.Hash); err != nil {
				return false, err
			}
		}
		actual, err := fetch.SumFile(expected.Type, string(a.Path))
		return actual == expected, err
	})
}

type sourceSumArgs struct {
	FileName string `arg:"file_name" doc:"The file that the source is for."`
	Source   string `arg:"source" doc:"The source's URL."`
	Hash     string `arg:"source_hash,required" doc:"A digest, or the URL or path of a file of digests."`
	HashName string `arg:"source_hash_name" doc:"The name under which that file lists the source."`
	fetch.EnvArgs
	VerifySSL bool `arg:"verify_ssl" default:"True" doc:"Check the certificate of an https server."`
}

func getSourceSum() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.get_source_sum", Effect: function.Reads, Doc: "Return the digest that a source_hash stands for.",
		Example: "source=https://example.com/app.tar source_hash=https://example.com/SHA256SUMS",
	}, func(h *modules.Host, a sourceSumArgs) (fetch.Digest, error) {
		args := fetch.Args{SourceHash: a.Hash, SourceHashName: a.HashName, VerifySSL: a.VerifySSL}
		return fetch.Request{Args: args, Target: a.FileName}.Expected(a.On(h), a.Source)
	})
}

type diffArgs struct {
	Before string `arg:"file1,required" doc:"The path or URL of the old file."`
	After  string `arg:"file2,required" doc:"The path or URL of the new file."`
	fetch.EnvArgs
	ShowNames   bool   `arg:"show_filenames" default:"True" doc:"Name the files at the head of the diff."`
	ShowChanges bool   `arg:"show_changes" default:"True" doc:"If false, only say that they differ."`
	Template    bool   `arg:"template" doc:"Hide the diff if the setting obfuscate_templates is on."`
	BeforeHash  string `arg:"source_hash_file1" doc:"The digest of file1."`
	AfterHash   string `arg:"source_hash_file2" doc:"The digest of file2."`
}

func getDiff() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.get_diff", Effect: function.Reads, Doc: "Return the unified diff of two files.", Example: "/etc/motd salt://motd",
	}, func(h *modules.Host, a diffArgs) (string, error) {
		var sums [2]fetch.Digest
		var contents [2]io.Reader
		var names [2]string
		for i, side := range []fetch.Source{{URL: a.Before, Hash: a.BeforeHash}, {URL: a.After, Hash: a.AfterHash}} {
			found, err := fetch.GetSource(a.On(h), side)
			if err != nil {
				return "", err
			}
			path, err := found.Path()
			if err != nil {
				return "", err
			}
			content, openErr := found.Open()
			if sums[i], err = fetch.SumFile(fetch.SHA256, path); err != nil || openErr != nil {
				return "", errors.Join(err, openErr)
			}
			defer content.Close()
			if contents[i] = content; a.ShowNames {
				names[i] = found.URL
			}
		}
		if sums[0] == sums[1] {
			return "", nil
		}
		if hidden := HiddenDiff(a.Template && h.Config.Bool("obfuscate_templates"), !a.ShowChanges); hidden != "" {
			return hidden, nil
		}
		return diff.Files(contents[0], contents[1], names[0], names[1])
	})
}

// HiddenDiff returns what stands for a diff that must not be shown, or "".
func HiddenDiff(obfuscated, unwanted bool) string {
	switch {
	case obfuscated:
		return "<Obfuscated Template>"
	case unwanted:
		return "<show_changes=False>"
	}
	return ""
}

type applyTemplateArgs struct {
	Contents string     `arg:"contents,required" doc:"The template."`
	Template string     `arg:"template,required" doc:"The engine: jinja or pongo2."`
	Context  *value.Map `arg:"context" doc:"Variables, which win over defaults."`
	Defaults *value.Map `arg:"defaults" doc:"Variables."`
	fetch.EnvArgs
}

func applyTemplate() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.apply_template_on_contents", Doc: "Render a text as a file template.", Example: "'{{ grains.id }}' jinja",
	}, func(h *modules.Host, a applyTemplateArgs) (string, error) {
		vars := a.Defaults.Clone()
		vars.Update(a.Context)
		return new(fetch.File).RenderText(a.On(h), a.Template, a.Contents, vars)
	})
}
