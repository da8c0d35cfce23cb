// Package config has the functions that look a value up in the settings, the
// grains and the pillar in turn. It may import modules and the packages below it.
package config

import (
	"cmp"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns the config.* functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "config.get", Effect: function.Pure, Example: "db:port 5432",
			Doc: "Return a value from the settings, the grains or the pillar: the first that has it."}, get),
		modules.Declare(function.Info{Name: "config.option", Effect: function.Pure, Example: "mysql.host",
			Doc: "As config.get, for a name that is not nested, or a glob of names."}, option),
		modules.Declare(function.Info{Name: "config.merge", Effect: function.Pure, Example: "schedule",
			Doc: "Return a value from the settings, joined with the pillar's if both are maps or lists."}, mergeOption),
		modules.Declare(function.Info{Name: "config.items", Effect: function.Pure,
			Doc: "Return every setting, with the grains and the pillar."}, Items),
		modules.Declare(function.Info{Name: "config.dot_vals", Effect: function.Pure, Example: "mysql",
			Doc: "Return the settings whose names start with a word and a dot."}, dotVals),
		modules.Declare(function.Info{Name: "config.backup_mode", Effect: function.Pure,
			Doc: "Return the given backup mode, or else the configured one."}, backupMode),
		modules.Declare(function.Info{Name: "config.manage_mode", Effect: function.Pure, Example: "644",
			Doc: "Return a file mode as text of at least four digits."}, manageMode),
		modules.Declare(function.Info{Name: "config.valid_fileproto", Effect: function.Pure, Example: "salt://motd",
			Doc: "Say whether a URL has a scheme that Salt takes for a file's source."}, validFileproto),
	}
}

// Items returns Salt's "opts".
func Items(h *modules.Host, _ modules.NoArgs) (*value.Map, error) {
	pillar, err := h.Pillar()
	all := settings(h).Clone()
	all.Update(value.MapOf("grains", h.Grains(), "pillar", pillar))
	return all, err
}

type dotValsArgs struct {
	Prefix string `arg:"value,required" doc:"The word before the dot."`
}

func dotVals(h *modules.Host, args dotValsArgs) (*value.Map, error) {
	return collect(h, []layer{settingsLayer, masterLayer}, func(name string) bool {
		return strings.HasPrefix(name, args.Prefix+".")
	})
}

type backupModeArgs struct {
	Backup string `arg:"backup" doc:"A backup mode, such as minion."`
}

func backupMode(h *modules.Host, args backupModeArgs) (string, error) {
	return cmp.Or(args.Backup, h.Config.Text("backup_mode")), nil
}

type manageModeArgs struct {
	Mode value.Value `arg:"mode,required" doc:"A mode in octal digits, or None."`
}

func manageMode(_ *modules.Host, args manageModeArgs) (value.Value, error) {
	if args.Mode == nil {
		return nil, nil
	}
	digits := strings.TrimLeft(strings.Trim(value.Str(args.Mode), `"'`), "0o")
	return value.String(strings.Repeat("0", max(0, 4-len(digits))) + digits), nil
}

type validFileprotoArgs struct {
	URI string `arg:"uri,required" doc:"The URL."`
}

func validFileproto(_ *modules.Host, args validFileprotoArgs) (bool, error) {
	scheme, _, found := strings.Cut(strings.ToLower(args.URI), ":")
	return found && slices.Contains([]string{"salt", "file", "http", "https", "ftp", "s3", "swift"}, scheme), nil
}
