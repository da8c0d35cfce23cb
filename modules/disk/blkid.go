package disk

import (
	"strings"

	"brine/internal/value"
	"brine/modules"
)

// Query selects block devices; all, if it is empty.
type Query struct {
	Device string `arg:"device" doc:"Only this device."`
	Token  string `arg:"token" doc:"Only devices with this tag, such as LABEL=data."`
}

// Tags maps each selected device to its tags.
func Tags(h *modules.Host, q Query) (*value.Map, error) {
	args := []string{"blkid", "--output", "export"}
	if q.Device != "" {
		args = append(args, "--", q.Device)
	} else if q.Token != "" {
		args = append(args, "--match-token", q.Token)
	}
	result, err := h.Run(modules.Command{Args: args}) // it fails if it finds nothing
	devices, tags := value.NewMap(0), value.NewMap(0)
	for line := range strings.Lines(result.Stdout) {
		name, text, found := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		if text = strings.NewReplacer(`\\`, `\`, `\`, "").Replace(text); name == "DEVNAME" {
			tags = value.NewMap(0)
			devices.Set(text, tags)
		} else if found {
			tags.Set(name, value.String(text))
		}
	}
	return devices, err
}
