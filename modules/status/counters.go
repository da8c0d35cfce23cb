package status

import (
	"strings"

	"brine/internal/value"
	"brine/modules"
	"brine/modules/procfs"
)

func counters() []*modules.Func {
	return []*modules.Func{
		modules.Reader("status.meminfo", "Return the figures of /proc/meminfo.", meminfo),
		modules.Reader("status.cpuinfo", "Describe the last processor.", cpuinfo),
		modules.Reader("status.cpustats", "Return the processors' counters.", cpustats),
		modules.Reader("status.diskstats", "Return each block device's counters.", diskstats),
		modules.Reader("status.netdev", "Return each network interface's counters.", netdev),
		modules.Reader("status.vmstats", "Return the counters of virtual memory.", vmstats),
	}
}

// labelled gives each of a row's numbers the name in the same place.
func labelled(names string, row []string) *value.Map {
	numbers := value.NewMap(len(row))
	for i, name := range strings.Fields(names) {
		numbers.Set(name, value.Int(procfs.Number(row[i])))
	}
	return numbers
}

func meminfo() (*value.Map, error) {
	fields, err := procfs.Fields("/proc/meminfo")
	all := value.NewMap(len(fields))
	for _, field := range fields {
		amount, unit, hasUnit := strings.Cut(field.Text, " ")
		figure := value.MapOf("value", amount)
		if all.Set(field.Name, figure); hasUnit {
			figure.Set("unit", value.String(unit))
		}
	}
	return all, err
}

func cpuinfo() (*value.Map, error) {
	fields, err := procfs.Fields("/proc/cpuinfo")
	all := value.NewMap(0)
	for _, field := range fields {
		if all.Set(field.Name, value.String(field.Text)); field.Name == "flags" {
			all.Set(field.Name, value.Of(strings.Fields(field.Text)))
		}
	}
	return all, err
}

func cpustats() (*value.Map, error) {
	rows, err := procfs.Rows("/proc/stat", 2)
	all := value.NewMap(len(rows))
	for _, row := range rows {
		var numbers []int64
		for _, word := range row[1:] {
			numbers = append(numbers, procfs.Number(word))
		}
		switch name := row[0]; name {
		case "cpu":
			all.Set(name, labelled("user nice system idle iowait irq softirq steal", row[1:]))
		case "intr":
			all.Set(name, value.MapOf("total", numbers[0], "irqs", numbers[1:]))
		case "softirq":
			all.Set(name, value.MapOf("total", numbers[0], "softirqs", numbers[1:]))
		default:
			all.Set(name, value.Int(numbers[0]))
		}
	}
	return all, err
}

func diskstats() (*value.Map, error) {
	rows, err := procfs.Rows("/proc/diskstats", 14)
	all := value.NewMap(len(rows))
	for _, row := range rows {
		numbers := labelled("major minor device reads_issued reads_merged sectors_read ms_spent_reading writes_completed writes_merged "+
			"sectors_written ms_spent_writing io_in_progress ms_spent_in_io weighted_ms_spent_in_io", row)
		numbers.Set("device", value.String(row[2]))
		all.Set(row[2], numbers)
	}
	return all, err
}

func netdev() (*value.Map, error) {
	fields, err := procfs.Fields("/proc/net/dev")
	all := value.NewMap(len(fields))
	for _, field := range fields {
		numbers := labelled("rx_bytes rx_packets rx_errs rx_drop rx_fifo rx_frame rx_compressed rx_multicast "+
			"tx_bytes tx_packets tx_errs tx_drop tx_fifo tx_colls tx_carrier tx_compressed", strings.Fields(field.Text))
		numbers.Set("iface", value.String(field.Name))
		all.Set(field.Name, numbers)
	}
	return all, err
}

func vmstats() (*value.Map, error) {
	rows, err := procfs.Rows("/proc/vmstat", 2)
	all := value.NewMap(len(rows))
	for _, row := range rows {
		all.Set(row[0], value.Int(procfs.Number(row[1])))
	}
	return all, err
}
