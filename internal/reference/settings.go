package reference

import (
	"cmp"
	"fmt"

	"brine/internal/config"
	"brine/internal/value"
)

func settingsPage() string {
	page := "# Settings\n\n[Settings](../settings.md) says how the files are read.\n\n| Setting | Of | Default | Meaning |\n|---|---|---|---|\n"
	for s := range config.Implemented() {
		fallback := ""
		if value.Truth(s.Default) || value.Equal(s.Default, value.Int(0)) {
			fallback = "`" + value.Str(s.Default) + "`"
		}
		page += fmt.Sprintf("| `%s` | %s | %s | %s |\n", s.Name, cmp.Or(s.Role, "both"), cell(fallback), cell(s.Doc))
	}
	return page + "\n## Refused\n\nSwitched on, these settings of Salt's stop the start: " + codeList(config.Refused()) +
		". So do `job_cache: False`, and a `master_job_cache` other than `local_cache`.\n"
}
