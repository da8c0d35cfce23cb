package mirror

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"brine/internal/process"
)

// batch is a running "git cat-file --batch", which gives any number of objects. It ends with its input.
type batch struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr strings.Builder
}

// object is the answer to one name.
type object struct {
	id      string
	size    int64
	content io.Reader
}

// errMissing says that the repository has no object of some name.
var errMissing = errors.New("no such object")

func startBatch(dir string) (*batch, error) {
	args := command(dir, "cat-file", "--batch")
	program, err := process.Scope{}.Which(args[0])
	if err != nil {
		return nil, err
	}
	b := &batch{cmd: exec.Command(program, args[1:]...)}
	for name, text := range environment().All() {
		b.cmd.Env = append(b.cmd.Env, name+"="+text)
	}
	b.cmd.Stderr = &b.stderr
	out, outErr := b.cmd.StdoutPipe()
	in, inErr := b.cmd.StdinPipe()
	if err := errors.Join(outErr, inErr); err != nil {
		return nil, err
	}
	b.in, b.out = in, bufio.NewReaderSize(out, 64<<10)
	return b, b.cmd.Start()
}

// read shows use an object. After an error other than errMissing, the batch must be stopped.
func (b *batch) read(name string, use func(object) error) error {
	if _, err := io.WriteString(b.in, name+"\n"); err != nil {
		return err
	}
	header, err := b.out.ReadString('\n')
	if err != nil {
		return err
	}
	fields := strings.Fields(header)
	if len(fields) != 3 { // "NAME missing" or "NAME ambiguous"
		return errMissing
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil {
		return fmt.Errorf("git cat-file answered %q", header)
	}
	content := &io.LimitedReader{R: b.out, N: size}
	if err := use(object{fields[0], size, content}); err != nil {
		return err
	}
	_, err = b.out.Discard(int(content.N) + len("\n"))
	return err
}

// stop ends the program, and returns its complaints.
func (b *batch) stop() string {
	_ = b.cmd.Process.Kill() // it may be in the middle of an object
	_ = b.cmd.Wait()
	return strings.TrimSpace(b.stderr.String())
}
