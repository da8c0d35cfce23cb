package minion

import (
	"os"
	"strings"

	"brine/grains"
	"brine/internal/atomicfile"
	"brine/internal/config"
	"brine/keys"
)

// WithID returns c with the minion's id: the configured one, else the one in
// minion_id, else the host's name. With save, that name is written to minion_id.
func WithID(c *config.Config, save bool) (*config.Config, error) {
	id := c.Text("id")
	if id == "" {
		id = hostID(c, save)
	}
	if domain := c.Text("append_domain"); domain != "" && !strings.HasSuffix(id, "."+domain) && !strings.HasSuffix(id, ".") {
		id += "." + domain
	}
	return c.With("id", id), keys.CheckID(id)
}

func hostID(c *config.Config, save bool) string {
	path, caching := c.Path("config_dir", "minion_id"), c.Bool("minion_id_caching")
	saved, _ := os.ReadFile(path) // without one, the host's name is taken
	id, _, _ := strings.Cut(strings.TrimPrefix(string(saved), "\ufeff"), "\n")
	if id = strings.TrimSpace(id); caching && id != "" && id != "localhost" {
		return id
	}
	if id = grains.HostID(); c.Bool("minion_id_lowercase") {
		id = strings.ToLower(id)
	}
	if caching && save {
		_ = atomicfile.Write(path, []byte(id), 0o644) // a user without root may call functions too
	}
	return id
}
