package grains

import (
	"cmp"
	"fmt"
	"hash/adler32"
	"hash/crc32"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/dchest/siphash"

	"brine/internal/config"
	"brine/internal/value"
	"brine/internal/version"
)

// addProgram adds the grains that describe the running program and its surroundings.
func addProgram(grains *value.Map, c *config.Config) {
	id := c.Text("id")
	master, _ := c.Get("master")
	grains.Update(value.MapOf(
		"id", id, "master", master, "server_id", serverID(c, id),
		"saltversion", version.Salt, "saltversioninfo", []int{version.SaltMajor, version.SaltMinor}, "brineversion", version.Brine,
		"pid", os.Getpid(), "uid", os.Getuid(), "gid", os.Getgid(),
		"path", os.Getenv("PATH"), "shell", cmp.Or(os.Getenv("SHELL"), "/bin/sh")))
	if domain := c.Text("append_domain"); domain != "" {
		grains.Set("append_domain", value.String(domain))
	}
	addLazy(grains, "systempath", func() []string { return filepath.SplitList(os.Getenv("PATH")) })
	addLazy(grains, "cwd", func() string {
		cwd, _ := os.Getwd() // "" once the folder is gone
		return cwd
	})
	addLazy(grains, "saltpath", func() string {
		program, _ := os.Executable()
		return filepath.Dir(program)
	})
	addGroup(grains, account, "username", "groupname")
	addGroup(grains, python, "pythonexecutable", "pythonversion")
	addLazy(grains, "locale_info", locale)
}

// account gives numbers for a user or a group without a name.
func account() *value.Map {
	username, groupname := strconv.Itoa(os.Getuid()), strconv.Itoa(os.Getgid())
	if found, err := user.LookupId(username); err == nil {
		username = found.Username
	}
	if found, err := user.LookupGroupId(groupname); err == nil {
		groupname = found.Name
	}
	return value.MapOf("username", username, "groupname", groupname)
}

// python describes the host's python3. Templates branch on its version, so a
// host that does not tell gets that of the Python inside Salt's packages.
func python() *value.Map {
	minor := 10
	program, _ := exec.LookPath("python3")
	if target, err := filepath.EvalSymlinks(program); err == nil {
		_, _ = fmt.Sscanf(filepath.Base(target), "python3.%d", &minor)
	}
	return value.MapOf("pythonexecutable", program, "pythonversion", []any{3, minor, 0, "final", 0})
}

func locale() *value.Map {
	name, _, _ := strings.Cut(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"), "C"), "@")
	language, encoding, _ := strings.Cut(name, ".")
	if language == "C" || language == "POSIX" {
		language = "en_US"
	}
	if encoding == "" || strings.EqualFold(encoding, "utf8") {
		encoding = "UTF-8"
	}
	zone, _ := time.Now().Zone()
	return value.MapOf("defaultlanguage", language, "defaultencoding", encoding, "detectedencoding", "utf-8", "timezone", zone)
}

// serverID is Python 3.10's hash of the id under a zero seed, as in Salt's
// packages: databases replicate by it, so it must not change with the move.
func serverID(c *config.Config, id string) int {
	if checksum, _ := c.Get("server_id_use_crc"); checksum == value.String("crc32") {
		return int(crc32.ChecksumIEEE([]byte(id)))
	} else if value.Truth(checksum) {
		return int(adler32.Checksum([]byte(id)))
	}
	return int(siphash.Hash(0, 0, []byte(id)) % (1 << 31))
}
