package mount

import (
	"strconv"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
	"brine/modules/procfs"
)

// Swap names swap space.
type Swap struct {
	Name string `arg:"name,required" doc:"The device or file."`
}

type swaponArgs struct {
	Swap
	Priority *int `arg:"priority" doc:"Space with a higher one is used first."`
}

func swapFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Reader("mount.swaps", "Describe the swap space that is in use.", swaps),
		modules.Declare(function.Info{Name: "mount.swapon", Doc: "Start to use swap space.", Example: "/swapfile"}, swapon),
		modules.Declare(function.Info{Name: "mount.swapoff", Doc: "Stop using swap space. The result is None if it was not in use.", Example: "/swapfile"}, swapoff),
	}
}

func swaps() (*value.Map, error) {
	rows, err := procfs.Table("/proc/swaps", 5)
	all := value.NewMap(len(rows))
	for _, row := range rows {
		all.Set(Unescape(row[0]), value.MapOf("type", row[1], "size", row[2], "used", row[3], "priority", row[4]))
	}
	if file.IsAbsent(err) { // a kernel may be built without swap
		err = nil
	}
	return all, err
}

// Use describes the space, or is nil if it is not in use.
func (s Swap) Use(h *modules.Host) (*value.Map, error) {
	path, err := Rename(h, s.Name, "device")
	if err != nil {
		return nil, err
	}
	all, err := swaps()
	use, _ := all.At(file.RealPath(path)).(*value.Map)
	return use, err
}

// On starts to use the space, and describes it.
func (s Swap) On(h *modules.Host, flags ...string) (*value.Map, error) {
	if _, err := h.Exec("swapon", append(flags, "--", s.Name)...); err != nil {
		return nil, err
	}
	return s.Use(h)
}

func swapon(h *modules.Host, a swaponArgs) (*value.Map, error) {
	use, err := a.Use(h)
	if use != nil || err != nil {
		return value.MapOf("stats", use, "new", false), err
	}
	var flags []string
	if a.Priority != nil {
		flags = []string{"--priority=" + strconv.Itoa(*a.Priority)}
	}
	use, err = a.On(h, flags...)
	return value.MapOf("stats", use, "new", true), err
}

func swapoff(h *modules.Host, a Swap) (value.Value, error) {
	if use, err := a.Use(h); use == nil {
		return nil, err
	}
	_, err := h.Exec("swapoff", "--", a.Name)
	return value.Bool(true), err
}
