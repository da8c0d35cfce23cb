package filter

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/ncruces/go-strftime"

	"brine/internal/jinja"
	"brine/internal/value"
)

type dateArgs struct {
	Date   value.Value `arg:"date"`
	Format string      `arg:"format" default:"%Y-%m-%d"`
}

func formatDate(c *jinja.Call, a dateArgs) (string, error) {
	moment, err := readDate(c, a.Date)
	if err != nil {
		return "", err
	}
	// Salt's dates have no zone, so it prints none.
	return strftime.Format(strings.NewReplacer("%%", "%%", "%z", "", "%Z", "").Replace(a.Format), moment), nil
}

var dateLayouts = []string{time.DateOnly, time.DateTime, "2006-01-02T15:04:05", time.RFC3339, "2006-01-02 15:04", "2006/01/02", "2006/01/02 15:04:05"}

// maxSeconds is where the year 10000 starts.
const maxSeconds = 253402300800

// readDate takes None or "now" for the present, seconds since 1970, or a date in figures.
func readDate(c *jinja.Call, v value.Value) (time.Time, error) {
	if v == nil || v == value.String("now") {
		hostOf(c).MarkImpure()
		return time.Now(), nil
	}
	text := strings.TrimSpace(value.Str(v))
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && math.Abs(seconds) < maxSeconds {
		return time.UnixMicro(int64(math.RoundToEven(seconds * 1e6))), nil
	}
	for _, layout := range dateLayouts {
		if moment, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("%s is not a date; give seconds since 1970, YYYY-MM-DD [HH:MM:SS], or None for now", value.Repr(v))
}
