package filter

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"brine/internal/function"
	"brine/internal/jinja"
	"brine/internal/value"
)

// These look at the host that renders, or at its network.
func hostFilters() []jinja.Filter {
	return []jinja.Filter{
		delegated("which", "cmd.which"),
		delegated("file_hashsum", "file.get_hash"),
		delegated("http_query", "http.query"),
		plain("get_uid", userID),
		impure(simple("is_empty", isEmptyFile)),
		impure(simple("is_text_file", isTextFile)),
		impure(simple("is_bin_file", isBinaryFile)),
		impure(fallible("list_files", listFiles)),
		impure(plain("dns_check", checkDNS)),
	}
}

// delegated declares a filter that is an execution function by another name.
func delegated(name, target string) jinja.Filter {
	return jinja.Filter{Name: name, Run: func(c *jinja.Call, v value.Value, args function.Args) (value.Value, error) {
		return evaluate(c, target, withSubject(v, args))
	}}
}

func userID(c *jinja.Call, a subject[value.Value]) (value.Value, error) {
	if a.Value == nil {
		return value.Int(os.Geteuid()), nil
	}
	info, err := hostOf(c).Evaluate("user.info", function.Positional(a.Value))
	user, _ := info.(*value.Map)
	return user.At("uid"), err
}

func isEmptyFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() == 0
}

// head returns the start of a regular file, and whether it could be read.
func head(path string, size int64) ([]byte, bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, size))
	return data, err == nil
}

// mostlyPrintable says whether at least 70% of the characters of data are ASCII text.
func mostlyPrintable(data []byte) bool {
	var all, odd int
	for _, r := range string(data) {
		if all++; (r < ' ' || r > '~') && !bytes.ContainsRune([]byte("\n\r\t\f\b"), r) {
			odd++
		}
	}
	return odd*10 <= all*3
}

func isTextFile(path string) bool {
	data, ok := head(path, 512)
	return ok && !bytes.Contains(data, []byte{0}) && (utf8.Valid(data) || mostlyPrintable(data))
}

func isBinaryFile(path string) bool {
	data, ok := head(path, 2048)
	return ok && (bytes.Contains(data, []byte{0}) || !utf8.Valid(data) || !mostlyPrintable(data))
}

// listFiles gives a folder and all that can be read below it.
func listFiles(folder string) ([]string, error) {
	paths := []string{folder}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, unreadable error) error {
		if name != "." && unreadable == nil {
			paths = append(paths, filepath.Join(folder, name))
		}
		if len(paths) > maxCombined {
			return errTooMany
		}
		return nil
	})
	return paths, err
}

type dnsArgs struct {
	Host string `arg:"addr,required"`
	Port int    `arg:"port,required"`
	Safe bool   `arg:"safe"` // chooses the class of the exception in Salt
	IPv6 *bool  `arg:"ipv6"`
}

const connectTimeout = 2 * time.Second

// checkDNS gives the first of a name's addresses that takes a connection, or else its first.
func checkDNS(c *jinja.Call, a dnsArgs) (value.Value, error) {
	family := "ip"
	if a.IPv6 != nil && !*a.IPv6 {
		family = "ip4"
	}
	found, err := net.DefaultResolver.LookupNetIP(c.Ctx, family, a.Host)
	if err != nil {
		return nil, fmt.Errorf("DNS lookup or connection check of '%s' failed: %w", a.Host, err)
	}
	for i := range found {
		found[i] = found[i].Unmap()
	}
	if a.IPv6 != nil && slices.ContainsFunc(found, netip.Addr.Is6) {
		found = slices.DeleteFunc(found, netip.Addr.Is4)
	}
	best := max(0, slices.IndexFunc(found, func(addr netip.Addr) bool {
		dialer := net.Dialer{Timeout: connectTimeout}
		connection, err := dialer.DialContext(c.Ctx, "tcp", net.JoinHostPort(addr.String(), strconv.Itoa(a.Port)))
		return err == nil && connection.Close() == nil
	}))
	return bracketed(value.String(found[best].String())), nil
}
