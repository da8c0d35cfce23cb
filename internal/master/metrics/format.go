package metrics

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Gauge is a figure of the moment.
type Gauge struct {
	Name, Help string
	Value      int
}

// page is a text in Prometheus's format. Its labels are Brine's own words, which need no escapes.
type page struct{ strings.Builder }

func (p *page) family(name, kind, help string) {
	fmt.Fprintf(p, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
}

func (p *page) gauge(g Gauge) {
	p.family(g.Name, "gauge", g.Help)
	fmt.Fprintf(p, "%s %d\n", g.Name, g.Value)
}

func (p *page) counter(name, help, label string, counts map[string]int) {
	p.family(name, "counter", help)
	for _, word := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(p, "%s{%s=%q} %d\n", name, label, word, counts[word])
	}
}

// bounds are the upper ends of a histogram's buckets, in seconds: from a ping to a long state run.
var bounds = [...]float64{0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600}

type histogram struct {
	atMost [len(bounds)]int
	count  int
	sum    float64
}

func (h *histogram) add(seconds float64) {
	h.count, h.sum = h.count+1, h.sum+seconds
	for i, bound := range bounds {
		if seconds <= bound {
			h.atMost[i]++
		}
	}
}

func (p *page) histograms(name, help, label string, histograms map[string]*histogram) {
	p.family(name, "histogram", help)
	for _, word := range slices.Sorted(maps.Keys(histograms)) {
		h, labels := histograms[word], fmt.Sprintf("%s=%q", label, word)
		for i, bound := range bounds {
			fmt.Fprintf(p, "%s_bucket{%s,le=%q} %d\n", name, labels, strconv.FormatFloat(bound, 'g', -1, 64), h.atMost[i])
		}
		fmt.Fprintf(p, "%s_bucket{%s,le=\"+Inf\"} %d\n%[1]s_sum{%[2]s} %[4]g\n%[1]s_count{%[2]s} %[3]d\n", name, labels, h.count, h.sum)
	}
}
