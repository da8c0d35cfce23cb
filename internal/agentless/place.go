package agentless

import (
	"crypto/rand"
	_ "embed"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
)

var (
	//go:embed place.sh
	placeScript string
	//go:embed receive.sh
	receiveScript string
)

// place is the folder of the program on a host, as place.sh describes it.
type place struct {
	machine, uid, dir string
	hash              string // of the program that is there
	folders           []folder
}

// folder is the program's, or one above it.
type folder struct {
	path, uid string
	mode      fs.FileMode // as chmod takes it
}

func readPlace(lines []string) (p place) {
	for _, line := range lines {
		switch word, rest, _ := strings.Cut(line, " "); word {
		case "machine":
			p.machine = rest
		case "uid":
			p.uid = rest
		case "dir":
			p.dir = rest
		case "hash":
			p.hash, _, _ = strings.Cut(rest, " ")
		case "folder":
			uid, rest, _ := strings.Cut(rest, " ")
			digits, name, _ := strings.Cut(rest, " ")
			mode, err := strconv.ParseUint(digits, 8, 12)
			if err != nil {
				mode = 0o777
			}
			p.folders = append(p.folders, folder{name, uid, fs.FileMode(mode)})
		}
	}
	return p
}

// check refuses a place where another user could change the program between the hash and the start.
func (p place) check() error {
	const sticky, advice = 0o1000, "; mend that, or name another folder in the roster's thin_dir"
	if path.Base(p.dir) != "brine-ssh-"+p.uid {
		return fmt.Errorf("the program's folder is a link to %s"+advice, p.dir)
	}
	for _, f := range p.folders {
		own := f.path == p.dir
		switch {
		case f.uid != p.uid && (own || f.uid != "0"):
			return fmt.Errorf("%s belongs to the user %s, who could replace the program"+advice, f.path, f.uid)
		case f.mode&0o022 != 0 && (own || f.mode&sticky == 0):
			return fmt.Errorf("other users may write to %s, and could replace the program"+advice, f.path)
		}
	}
	return nil
}

// launch starts the program, after copying it unless the host has it.
func (v *visit) launch() error {
	c, base := v.job.config, v.host.Dir
	random := base == "" && c.Bool("rand_thin_dir")
	if random {
		base = "/var/tmp/.brine-" + rand.Text()
	}
	lines, err := v.shell.Run("base="+shellquote.Join(base)+"\n"+placeScript, nil)
	if err != nil {
		return fmt.Errorf("No place for the minion program: %w", err)
	}
	p := readPlace(lines)
	if err := p.check(); err != nil {
		return err
	}
	if err := v.copyProgram(p); err != nil {
		return err
	}
	script := v.environment()
	switch {
	case random:
		script += `trap 'rm -rf -- "$base"' EXIT; "$dir/minion" visit "$dir"; exit`
	case c.Bool("ssh_wipe") && !v.host.KeepsDir:
		script += `trap 'rm -rf -- "$dir"' EXIT; "$dir/minion" visit "$dir"; exit`
	default:
		script += `exec "$dir/minion" visit "$dir"`
	}
	return v.shell.Exec(script)
}

func (v *visit) copyProgram(p place) error {
	program, err := v.job.programs.forMachine(p.machine)
	if v.program = program; err != nil || program.hash == p.hash {
		return err
	}
	v.job.log.Info("copying the minion program", "minion", v.host.ID, "to", p.dir)
	script := fmt.Sprintf("size=%d hash=%s\n%s", program.size, program.hash, receiveScript)
	if _, err := v.shell.Run(script, io.NewSectionReader(program.file, 0, program.size)); err != nil {
		return fmt.Errorf("Cannot copy the minion program to %s: %w", p.dir, err)
	}
	return nil
}

// environment returns the commands for the roster's set_path and cmd_umask.
func (v *visit) environment() (script string) {
	if v.host.Path != "" {
		parts := strings.Split(strings.ReplaceAll(v.host.Path, "${PATH}", "$PATH"), "$PATH")
		for i, part := range parts {
			parts[i] = shellquote.Join(part)
		}
		script += "export PATH=" + strings.Join(parts, `"$PATH"`) + "\n"
	}
	if v.host.Umask != nil {
		script += fmt.Sprintf("umask %04o\n", uint32(*v.host.Umask))
	}
	return script
}
