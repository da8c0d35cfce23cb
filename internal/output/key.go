package output

import (
	"slices"

	"brine/internal/value"
)

type keySection struct {
	status, title     string
	heading, contents color
}

var keySections = []keySection{
	{"local", "Local Keys:", lightMagenta, magenta},
	{"minions", "Accepted Keys:", lightGreen, green},
	{"minions_denied", "Denied Keys:", lightMagenta, magenta},
	{"minions_pre", "Unaccepted Keys:", lightRed, red},
	{"minions_rejected", "Rejected Keys:", lightBlue, blue},
}

// keys prints {status: [id]} or {status: {id: fingerprint}}.
func (p *page) keys(data value.Value) {
	byStatus, ok := data.(*value.Map)
	present := slices.DeleteFunc(slices.Clone(keySections), func(s keySection) bool {
		_, isList := value.Items(byStatus.At(s.status))
		_, isMap := byStatus.At(s.status).(*value.Map)
		return !isList && !isMap
	})
	if !ok || len(present) < byStatus.Len() {
		p.nested(data)
		return
	}
	for _, section := range present {
		p.row(0, section.heading, section.title)
		p.keyLines(byStatus.At(section.status), section.contents)
	}
}

func (p *page) keyLines(keys value.Value, c color) {
	ids, _ := value.Items(keys)
	for _, id := range slices.SortedFunc(slices.Values(ids), value.Order) {
		p.row(0, c, oneLine(value.Str(id)))
	}
	details, _ := keys.(*value.Map)
	for _, id := range sortedKeys(details) {
		detail, _ := details.GetKey(id)
		p.row(0, c, oneLine(value.Str(id)), ":  ", value.Str(detail))
	}
}
