package main

import (
	"encoding/gob"
	"io"
	"os"
	"os/exec"

	"brine/internal/fleettest"
)

// launcher starts ctl from a small process. This one has thousands of open files, which each child would first have to close.
type launcher struct {
	requests *gob.Encoder
	outputs  *gob.Decoder
	io.Closer
}

func newLauncher(dir string) *launcher {
	child := exec.Command(must(os.Executable()), "-launcher", dir)
	child.Stderr = os.Stderr
	in, out := must(child.StdinPipe()), must(child.StdoutPipe())
	check(child.Start())
	return &launcher{gob.NewEncoder(in), gob.NewDecoder(out), in}
}

func (l *launcher) ctl(args ...string) (output string) {
	check(l.requests.Encode(args))
	check(l.outputs.Decode(&output))
	return output
}

// serveLauncher runs ctl for the fleet in dir, until its standard input ends.
func serveLauncher(dir string) {
	f, requests, outputs := fleettest.Fleet{Dir: dir}, gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for args := []string(nil); requests.Decode(&args) == nil; args = nil {
		check(outputs.Encode(must(f.Ctl(args...))))
	}
}
