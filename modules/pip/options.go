package pip

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"brine/internal/argv"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/cmd"
	"brine/modules/fetch"
)

// Retired are Salt's arguments for options that pip no longer has, and for its terminal emulator.
var Retired = []string{
	"use_wheel", "no_use_wheel", "mirrors", "build", "download", "no_install", "no_download", "repo", "use_vt",
	"allow_all_external", "allow_external", "allow_unverified", "process_dependency_links",
}

// Network is the parameters that every run of pip takes.
type Network struct {
	Log     string `arg:"log" doc:"A file to which pip adds a full log."`
	Proxy   string `arg:"proxy,secret" doc:"A proxy's URL, or False for not the minion's proxy_host."`
	Timeout string `arg:"timeout" doc:"The seconds to wait for a server."`
}

// Index is the parameters that say where packages come from.
type Index struct {
	FindLinks     cmd.Items `arg:"find_links" doc:"Folders or URLs with packages."`
	IndexURL      string    `arg:"index_url" doc:"The package index."`
	ExtraIndexURL cmd.Items `arg:"extra_index_url" doc:"Further indexes."`
	NoIndex       bool      `arg:"no_index" doc:"Use find_links alone."`
	PreReleases   bool      `arg:"pre_releases" doc:"Take pre-releases too."`
	NoDeps        bool      `arg:"no_deps" doc:"Leave out dependencies."`
	NoBinary      cmd.Items `arg:"no_binary" doc:"Packages to build from source, or :all:."`
	Cert          string    `arg:"cert" doc:"A file of certificate authorities."`
	TrustedHost   cmd.Items `arg:"trusted_host" doc:"Hosts that need no valid certificate."`
}

// Options are the parameters of an installation besides its packages.
type Options struct {
	Requirements cmd.Items `arg:"requirements" doc:"Requirements files: paths, or salt:// or http(s):// URLs."`
	Env
	Network
	Index
	Editable        cmd.Items     `arg:"editable" doc:"Folders or version control URLs to install in editable mode."`
	Target          string        `arg:"target" doc:"A folder to install into."`
	Source          string        `arg:"source" doc:"The folder for editable checkouts."`
	Upgrade         bool          `arg:"upgrade" doc:"Take the newest version that is allowed."`
	ForceReinstall  bool          `arg:"force_reinstall" doc:"Install again what is there."`
	IgnoreInstalled bool          `arg:"ignore_installed" doc:"Write over what is there, without removing it."`
	ExistsAction    string        `arg:"exists_action" doc:"What to do if a checkout's path exists: s (switch), i (ignore), w (wipe) or b (back up)."`
	InstallOptions  cmd.Items     `arg:"install_options" doc:"Options for setup.py install."`
	GlobalOptions   cmd.Items     `arg:"global_options" doc:"Options for setup.py."`
	NoCacheDir      bool          `arg:"no_cache_dir" doc:"Use no cache."`
	CacheDir        string        `arg:"cache_dir" alias:"download_cache" doc:"The folder of pip's cache."`
	ExtraArgs       []value.Value `arg:"extra_args" doc:"Further arguments for pip: words, or maps from an option to its value."`
}

// settings returns the options as environment variables, because a URL may hold a password.
func (n Network) settings(h *modules.Host) (env argv.List) {
	if n.Proxy == "" && h.Config.Text("proxy_host") != "" {
		if proxy, _ := fetch.Proxy(h.Config)(&http.Request{URL: &url.URL{}}); proxy != nil {
			n.Proxy = proxy.String()
		}
	}
	if n.Proxy != "False" {
		env.Set("PIP_PROXY", n.Proxy)
	}
	env.Set("PIP_LOG", n.Log)
	env.Set("PIP_TIMEOUT", n.Timeout)
	return env
}

// Check refuses options that cannot work.
func (o Options) Check() error {
	if o.NoIndex && (o.IndexURL != "" || len(o.ExtraIndexURL) > 0) {
		return errors.New("'no_index' and ('index_url' or 'extra_index_url') are mutually exclusive.")
	}
	if len(o.ExistsAction) > 1 || !strings.Contains("siwb", o.ExistsAction) {
		return fmt.Errorf("exists_action must be s, i, w or b, and is '%s'", o.ExistsAction)
	}
	return nil
}

func (o Options) arguments(h *modules.Host) (args, env argv.List) {
	env = o.settings(h)
	env.Set("PIP_INDEX_URL", o.IndexURL)
	env.Set("PIP_EXTRA_INDEX_URL", strings.Join(o.ExtraIndexURL, " "))
	var private []string
	for _, link := range o.FindLinks {
		if hasCredentials(link) {
			private = append(private, link)
		} else {
			args.Set("--find-links", link)
		}
	}
	env.Set("PIP_FIND_LINKS", strings.Join(private, " "))
	args.AddIf(o.NoIndex, "--no-index")
	args.AddIf(o.PreReleases, "--pre")
	args.AddIf(o.NoDeps, "--no-deps")
	args.AddIf(o.Upgrade, "--upgrade")
	args.AddIf(o.ForceReinstall, "--force-reinstall")
	args.AddIf(o.IgnoreInstalled, "--ignore-installed")
	args.Set("--no-binary", o.NoBinary...)
	args.Set("--cert", o.Cert)
	args.Set("--trusted-host", o.TrustedHost...)
	args.Set("--target", o.Target)
	args.Set("--src", o.Source)
	args.Set("--exists-action", o.ExistsAction)
	args.Set("--install-option", o.InstallOptions...)
	args.Set("--global-option", o.GlobalOptions...)
	args.Set("--cache-dir", o.CacheDir)
	args.AddIf(o.NoCacheDir, "--no-cache-dir")
	for _, extra := range o.ExtraArgs {
		options, isMap := extra.(*value.Map)
		args.AddIf(!isMap, value.Str(extra))
		for option, operand := range options.All() {
			args.Add(value.Str(option), value.Str(operand))
		}
	}
	return args, env
}

// Redact hides the credentials in a URL, or in a requirement that ends in one.
func Redact(text string) string {
	scheme, _, _ := strings.Cut(text, "://")
	start := strings.LastIndexAny(scheme, " @") + 1
	return text[:start] + fetch.Redact(text[start:])
}

func hasCredentials(location string) bool { return Redact(location) != location }
