package mount

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/value"
	"brine/modules"
	"brine/modules/disk"
)

// tagNames are those by which fstab can name a device.
var tagNames = []string{"UUID", "LABEL", "PARTUUID", "PARTLABEL"}

func cutTag(device string) (name, text string, ok bool) {
	name, text, _ = strings.Cut(device, "=")
	name = strings.ToUpper(name)
	return name, strings.Trim(text, `"`), slices.Contains(tagNames, name)
}

// NoDeviceError says that no device, or more than one, answers to a name.
type NoDeviceError struct{ error }

// tagHolders returns the devices that have a tag such as LABEL=data.
func tagHolders(h *modules.Host, tag string) ([]string, error) {
	name, text, _ := cutTag(tag)
	devices, err := disk.Tags(h, disk.Query{Token: name + "=" + text})
	if err == nil && devices.Len() == 0 {
		err = NoDeviceError{fmt.Errorf("Unable to find device with %s %s.", strings.ToLower(name), text)}
	}
	return devices.Names(), err
}

// Rename gives a device's name in another form: "device" for its path, or a tag's name. "" keeps it.
func Rename(h *modules.Host, device, form string) (string, error) {
	wanted := strings.ToUpper(form)
	name, text, tagged := cutTag(device)
	query := disk.Query{Device: device}
	switch {
	case form == "" || tagged && name == wanted || !tagged && form == "device":
		return device, nil
	case form != "device" && !slices.Contains(tagNames, wanted):
		return "", fmt.Errorf("mount_by must be device, uuid, label, partuuid or partlabel, not '%s'", form)
	case tagged:
		query = disk.Query{Token: name + "=" + text}
	}
	devices, err := disk.Tags(h, query)
	if err != nil {
		return "", err
	}
	if paths := devices.Names(); len(paths) == 1 {
		if form == "device" {
			return paths[0], nil
		} else if tag, found := devices.At(paths[0]).(*value.Map).Get(wanted); found {
			return wanted + "=" + value.Str(tag), nil
		}
	}
	return "", NoDeviceError{fmt.Errorf("Device %s cannot be converted to %s", device, form)}
}
