package archive

import (
	"archive/zip"
	"os"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/fetch"
)

// Listing is the names of members by kind, sorted. Those of folders end in a slash.
type Listing struct {
	Folders    []string `value:"dirs"`
	Files      []string `value:"files"`
	Links      []string `value:"links"`
	TopFolders []string `value:"top_level_dirs"`
	TopFiles   []string `value:"top_level_files"`
	TopLinks   []string `value:"top_level_links"`
}

// Listed returns a member's name, with a last slash for a folder.
func (m Member) Listed() string {
	if m.Kind == Folder {
		return m.Name + "/"
	}
	return m.Name
}

// ListingOf sorts members. In a zip file, the folder that holds a file counts as a member.
func ListingOf(format Format, members []Member) (l Listing) {
	for _, m := range members {
		all, top := &l.Files, &l.TopFiles
		switch slash := strings.LastIndexByte(m.Name, '/'); {
		case m.Kind == Folder:
			all, top = &l.Folders, &l.TopFolders
		case m.Kind == Symlink:
			all, top = &l.Links, &l.TopLinks
		case format == Zip && slash > 0:
			l.Folders = append(l.Folders, m.Name[:slash+1])
		}
		*all = append(*all, m.Listed())
		if first, _, nested := strings.Cut(m.Name, "/"); nested {
			l.TopFolders = append(l.TopFolders, first+"/")
		} else {
			*top = append(*top, m.Listed())
		}
	}
	for _, names := range []*[]string{&l.Folders, &l.Files, &l.Links, &l.TopFolders, &l.TopFiles, &l.TopLinks} {
		slices.Sort(*names)
		*names = append([]string{}, slices.Compact(*names)...)
	}
	return l
}

type locationArgs struct {
	Name string `arg:"name,required" doc:"The path or URL of the archive."`
}

type fetchArgs struct {
	Clean bool `arg:"clean" doc:"Keep no copy in the cache."`
	fetch.EnvArgs
	SourceHash string `arg:"source_hash" doc:"The archive's digest, which spares a download of what is cached."`
	UseETag    bool   `arg:"use_etag" doc:"Download again only if the server's ETag has changed."`
}

func (a fetchArgs) open(h *modules.Host, location string) (*os.File, error) {
	args := fetch.Args{Source: fetch.Sources{{URL: location}}, SourceHash: a.SourceHash, UseETag: a.UseETag, KeepSource: !a.Clean, VerifySSL: true}
	source, err := fetch.Request{Args: args, Fresh: true}.Resolve(a.On(h))
	if err != nil {
		return nil, err
	}
	return Open(source)
}

// Open opens a checked copy of a source. It stays readable if the cache is not to keep it.
func Open(source *fetch.File) (*os.File, error) {
	path, err := source.Path()
	if err != nil {
		return nil, err
	}
	defer source.Release()
	return os.Open(path)
}

type listArgs struct {
	locationArgs
	Format  string `arg:"archive_format" doc:"tar or zip, if the name does not tell."`
	Options string `arg:"options" doc:"Makes no difference: the content tells the compression."`
	Strip   int    `arg:"strip_components" doc:"How many leading folders to drop from each name."`
	Verbose bool   `arg:"verbose" doc:"Return the names by kind."`
	fetchArgs
}

func list() *modules.Func {
	return modules.Declare(function.Info{
		Name: "archive.list", Effect: function.Reads, Doc: "Return the names in a tar or zip file.", Example: "salt://app.tar.gz",
	}, func(h *modules.Host, a listArgs) (value.Value, error) {
		format, err := FormatOf(a.Format, a.Name)
		if err != nil {
			return nil, err
		}
		content, err := a.open(h, a.Name)
		if err != nil {
			return nil, err
		}
		defer content.Close()
		members, err := Archive{File: content, Format: format, NamesOnly: true}.Members(h.Ctx)
		l := ListingOf(format, Options{Strip: a.Strip}.Placed(members))
		if a.Verbose {
			return value.Of(l), err
		}
		return value.Of(slices.Sorted(slices.Values(slices.Concat(l.Folders, l.Files, l.Links)))), err
	})
}

type isEncryptedArgs struct {
	locationArgs
	fetchArgs
}

func isEncrypted() *modules.Func {
	return modules.Declare(function.Info{
		Name: "archive.is_encrypted", Effect: function.Reads, Doc: "Say whether a zip file needs a password.", Example: "salt://app.zip",
	}, func(h *modules.Host, a isEncryptedArgs) (bool, error) {
		content, err := a.open(h, a.Name)
		if err != nil {
			return false, err
		}
		defer content.Close()
		info, err := content.Stat()
		if err != nil {
			return false, err
		}
		members, err := openZip(content, info.Size())
		return err == nil && slices.ContainsFunc(members.File, func(m *zip.File) bool { return m.Flags&flagEncrypted != 0 }), err
	})
}
