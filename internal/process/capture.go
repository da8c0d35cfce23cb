package process

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// MaxOutput is the most that a Result holds of each stream. A command that prints more is ended.
const MaxOutput = 512 << 20

// outputGrace is how long the processes that a command leaves behind may add to its output.
const outputGrace = 500 * time.Millisecond

// ErrTooMuchOutput says that a command printed more than MaxOutput.
var ErrTooMuchOutput = fmt.Errorf("the command printed more than %d MiB, and was ended; send its output to a file", MaxOutput>>20)

// output reads what a command prints.
type output struct {
	stdout, stderr boundedText
	pipes          []*pipe
	readers        sync.WaitGroup
	live           io.Writer
	liveMu         sync.Mutex
}

type pipe struct {
	read, write *os.File
	name        string // as /proc shows it
	err         error
}

// capture connects cmd to pipes and reads them. It calls stop if what comes cannot be kept.
func capture(cmd *exec.Cmd, c Command, stop func(error)) (*output, error) {
	o := &output{live: c.Live}
	sinks := []io.Writer{&o.stdout, &o.stderr}
	if c.Stdout != nil {
		sinks[0] = c.Stdout
	}
	if c.MergeStderr {
		sinks = sinks[:1]
	}
	for _, sink := range sinks {
		read, write, err := os.Pipe()
		if err != nil {
			_ = o.finish(0)
			return nil, err
		}
		p := &pipe{read: read, write: write}
		if info, err := read.Stat(); err == nil {
			p.name = fmt.Sprintf("pipe:[%d]", info.Sys().(*syscall.Stat_t).Ino)
		}
		o.pipes = append(o.pipes, p)
		o.readers.Go(func() {
			if p.err = p.copyTo(io.MultiWriter(sink, o)); p.err != nil {
				stop(p.err)
			}
		})
	}
	cmd.Stdout, cmd.Stderr = o.pipes[0].write, o.pipes[len(o.pipes)-1].write
	return o, nil
}

// Write makes the live copy. A viewer that has gone is no reason to end the command.
func (o *output) Write(data []byte) (int, error) {
	if o.live != nil {
		o.liveMu.Lock()
		defer o.liveMu.Unlock()
		_, _ = o.live.Write(data)
	}
	return len(data), nil
}

func (o *output) pipeNames() (names []string) {
	for _, p := range o.pipes {
		names = append(names, p.name)
	}
	return names
}

// finish waits for the end of the output, or for grace.
func (o *output) finish(grace time.Duration) (err error) {
	for _, p := range o.pipes {
		p.write.Close()
		_ = p.read.SetReadDeadline(time.Now().Add(grace)) // fails if the reader is done
	}
	o.readers.Wait()
	for _, p := range o.pipes {
		err = errors.Join(err, p.err)
	}
	return err
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func (p *pipe) copyTo(sink io.Writer) error {
	defer p.read.Close()
	buffer := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	_, err := io.CopyBuffer(sink, struct{ io.Reader }{p.read}, buffer[:])
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return err
	}
	// What the command itself printed may still be in the pipe.
	fd := int(p.read.Fd())
	waiting, err := unix.IoctlGetInt(fd, unix.TIOCINQ)
	if err != nil {
		return err
	}
	if err := p.read.SetReadDeadline(time.Time{}); err != nil {
		return err
	}
	if _, err := io.CopyN(sink, p.read, int64(waiting)); err != nil {
		return err
	}
	state := []unix.PollFd{{Fd: int32(fd)}}
	if _, err := unix.Poll(state, 0); err != nil || state[0].Revents&unix.POLLHUP == 0 {
		discardRest(p.read)
	}
	return nil
}

// discardRest hands a pipe to a reader that lives as long as its writers do,
// even after Brine has ended. Without one, a daemon dies of its next write.
func discardRest(pipe *os.File) {
	reader := &exec.Cmd{Path: "/bin/cat", Stdin: pipe, Dir: "/", Env: []string{}, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
	if reader.Start() == nil {
		go reader.Wait() //nolint:errcheck // only reaps it
	}
}

// boundedText keeps up to MaxOutput bytes, in pieces so that growing copies nothing.
type boundedText struct {
	pieces []string
	size   int
}

func (b *boundedText) Write(data []byte) (int, error) {
	if b.size += len(data); b.size > MaxOutput {
		b.pieces = nil
		return 0, ErrTooMuchOutput
	}
	b.pieces = append(b.pieces, string(data))
	return len(data), nil
}

func (b *boundedText) String() string { return strings.Join(b.pieces, "") }

// inMemoryFile returns content as a file, which a program can read after Brine has ended.
func inMemoryFile(content io.Reader) (*os.File, error) {
	fd, err := unix.MemfdCreate("stdin", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "stdin")
	if _, err = io.Copy(file, content); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		file.Close()
	}
	return file, err
}
