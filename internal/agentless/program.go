package agentless

import (
	"cmp"
	"crypto/sha256"
	"debug/elf"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// program is a minion program. It stays open, so an upgrade meanwhile does not change what is copied.
type program struct {
	file    *os.File
	size    int64
	hash    string
	dynamic bool // it needs a C library, which a host may lack
}

// programs finds and hashes each architecture's program once.
type programs struct {
	mu     sync.Mutex
	byArch map[string]func() (*program, error)
}

// architectures gives Go's name and ELF's for what "uname -m" prints.
var architectures = [...]struct {
	machines, arch string
	elf            elf.Machine
}{
	{"x86_64", "amd64", elf.EM_X86_64},
	{"aarch64", "arm64", elf.EM_AARCH64},
	{"armv6l armv7l armv8l", "arm", elf.EM_ARM},
	{"i586 i686", "386", elf.EM_386},
	{"ppc64le", "ppc64le", elf.EM_PPC64},
	{"riscv64", "riscv64", elf.EM_RISCV},
	{"s390x", "s390x", elf.EM_S390},
	{"loongarch64", "loong64", elf.EM_LOONGARCH},
}

const sharedDir = "/usr/lib/brine"

func (p *programs) forMachine(machine string) (*program, error) {
	for _, a := range architectures {
		if !slices.Contains(strings.Fields(a.machines), machine) {
			continue
		}
		p.mu.Lock()
		if p.byArch == nil {
			p.byArch = map[string]func() (*program, error){}
		}
		if p.byArch[a.arch] == nil {
			p.byArch[a.arch] = sync.OnceValues(func() (*program, error) { return findProgram(a.arch, a.elf) })
		}
		find := p.byArch[a.arch]
		p.mu.Unlock()
		return find()
	}
	return nil, fmt.Errorf("The minion program does not run on the architecture %.40q", machine)
}

func findProgram(arch string, machine elf.Machine) (*program, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	dir, name := filepath.Dir(self), "minion-linux-"+arch
	paths := []string{filepath.Join(dir, name), filepath.Join(sharedDir, name)}
	if arch == runtime.GOARCH {
		paths = append([]string{filepath.Join(dir, "minion"), filepath.Join(dir, "brine-minion")}, paths...)
	}
	var fault error
	var fallback *program
	for _, path := range paths {
		found, err := openProgram(path, machine)
		switch {
		case err == nil && !found.dynamic:
			return found, nil
		case err == nil:
			fallback = cmp.Or(fallback, found)
		case !errors.Is(err, fs.ErrNotExist):
			fault = cmp.Or(fault, fmt.Errorf("%s %w", path, err))
		}
	}
	if fallback != nil {
		return fallback, nil
	}
	fault = cmp.Or(fault, fmt.Errorf("There is no minion program for %s in %s or %s", arch, dir, sharedDir))
	return nil, fmt.Errorf("%w; build one with: CGO_ENABLED=0 GOARCH=%s go build -o %s ./cmd/minion", fault, arch, filepath.Join(dir, name))
}

// advice is what to add to the error of a program that has not started.
func (p *program) advice() string {
	if p.dynamic {
		return "; it is not static, so build it again with CGO_ENABLED=0"
	}
	return ""
}

func openProgram(path string, machine elf.Machine) (p *program, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	}
	defer func() {
		if err != nil {
			file.Close()
		}
	}()
	header, err := elf.NewFile(file)
	if err != nil || header.Machine != machine {
		return nil, errors.New("is not a program for the host's architecture")
	}
	dynamic := slices.ContainsFunc(header.Progs, func(part *elf.Prog) bool { return part.Type == elf.PT_INTERP })
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	return &program{file, size, hex.EncodeToString(hash.Sum(nil)), dynamic}, err
}
