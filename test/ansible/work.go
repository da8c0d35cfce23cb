package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"brine/internal/account"
	"brine/internal/sshtest"
)

// work is the same for both tools: each host has a folder of its own below dir, where half of the states are folders and half are files.
type work struct {
	hosts, states int
	dir           string
	server        *sshtest.Server
}

const sshConfig = `Host *
  HostName 127.0.0.1
  Port %d
  User %s
  IdentityFile %s
  UserKnownHostsFile %s
`

const masterConfig = `root_dir: DIR
file_roots: {base: [DIR/states]}
pillar_roots: {base: [DIR/pillar]}
ssh_config_file: DIR/ssh_config
roster_defaults: {thin_dir: DIR/program, user: ''}
`

const ansibleConfig = `[defaults]
inventory = DIR/inventory
forks = 20
gathering = explicit
interpreter_python = /usr/bin/python3
home = DIR/ansible
remote_tmp = DIR/ansible/remote
[ssh_connection]
pipelining = true
ssh_args = -F DIR/ssh_config -o ControlMaster=auto -o ControlPersist=60s
control_path_dir = DIR/control
`

const (
	folderState = "DIR/hosts/{{ grains.id }}/%d:\n  file.directory:\n    - mode: '0750'\n    - makedirs: True\n"
	fileState   = "DIR/hosts/{{ grains.id }}/%d:\n  file.managed:\n    - mode: '0640'\n    - contents: 'file %[1]d of {{ grains.id }}'\n"
	folderTask  = "  - file: {path: 'DIR/hosts/{{ inventory_hostname }}/%d', mode: '0750', state: directory}\n"
	fileTask    = "  - copy: {dest: 'DIR/hosts/{{ inventory_hostname }}/%d', mode: '0640', content: \"file %[1]d of {{ inventory_hostname }}\\n\"}\n"
)

func (w work) write() error {
	files := map[string]string{
		"ssh_config":  fmt.Sprintf(sshConfig, w.server.Port, account.UserName(os.Geteuid()), w.server.KeyFile, w.server.KnownHosts),
		"master":      masterConfig,
		"ansible.cfg": ansibleConfig,
		"play.yml":    "- hosts: all\n  tasks:\n",
	}
	for i := range w.hosts {
		files["roster"] += fmt.Sprintf("host%d:\n", i)
		files["inventory"] += fmt.Sprintf("host%d\n", i)
	}
	for i := range w.states {
		files["states/work.sls"] += fmt.Sprintf([]string{folderState, fileState}[i%2], i)
		files["play.yml"] += fmt.Sprintf([]string{folderTask, fileTask}[i%2], i)
	}
	if err := os.Mkdir(filepath.Join(w.dir, "states"), 0o755); err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(w.dir, name), []byte(strings.ReplaceAll(text, "DIR", w.dir)), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// hangUp ends the connections that Ansible has kept.
func (w work) hangUp() {
	sockets, _ := filepath.Glob(filepath.Join(w.dir, "control", "*"))
	for _, socket := range sockets {
		_ = exec.Command("ssh", "-S", socket, "-O", "exit", "host").Run() // one that stays ends within a minute
	}
}
