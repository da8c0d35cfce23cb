package file

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"brine/internal/function"
	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
)

// call runs a line such as "file.find @ type=f", where @ is dir.
func call(h *modules.Host, dir, line string) string {
	words := strings.Fields(strings.ReplaceAll(line, "@", dir))
	args := function.Keywords()
	for _, word := range words[1:] {
		if key, text, ok := strings.Cut(word, "="); ok {
			args.Keywords.Set(key, value.String(text))
		} else {
			args.Positional = append(args.Positional, value.String(word))
		}
	}
	result, err := h.Call(words[0], args)
	if err != nil {
		return "error: " + strings.ReplaceAll(err.Error(), dir, "@")
	}
	return strings.ReplaceAll(value.Str(result), dir, "@")
}

// session runs lines of the form "CALL => RESULT" in order. A result that ends in ... gives the start.
func session(t *testing.T, script string) {
	t.Helper()
	h, dir := moduletest.NewHost(t, moduletest.Setup{Functions: [][]*modules.Func{Functions()}}), t.TempDir()
	moduletest.WriteFiles(t, dir, map[string]string{"d/a.log": "x\n", "d/s/b": "hello\n", "d/.hidden": ""})
	for line := range strings.Lines(strings.TrimSpace(script)) {
		command, want, _ := strings.Cut(strings.TrimSpace(line), " =>")
		want = strings.ReplaceAll(strings.TrimSpace(want), `\n`, "\n")
		got := call(h, dir, command)
		if start, open := strings.CutSuffix(want, "..."); got != want && (!open || !strings.HasPrefix(got, start)) {
			t.Errorf("%s: got %q; want %q", command, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	session(t, `
		file.dirname /a/b/ => /a/b
		file.dirname /a => /
		file.dirname a =>
		file.basename /a/b/ =>
		file.join a /b c/ d => /b/c/d
		file.normpath a/../b//c/ => b/c
		file.uid_to_user 0 => root
		file.group_to_gid no-such-group =>`)
}

func TestReadAndWrite(t *testing.T) {
	session(t, `
		file.write @/w a b => Wrote 2 lines to "@/w"
		file.set_mode @/w 4750 => 4750
		file.write @/w c => Wrote 1 lines...
		file.get_mode @/w => 4750
		file.read @/w => c\n
		file.set_mode @/w rwx => error: file.set_mode: argument mode: expected an octal mode...
		file.get_diff @/w @/d/a.log => --- @/w\n+++ @/d/a.log\n@@ -1 +1 @@\n-c\n+x\n
		file.get_diff @/w @/w =>
		file.truncate @/w 0 => None
		file.get_hash @/w md5 => d41d8cd98f00b204e9800998ecf8427e
		file.check_hash @/w md5:d41d8cd98f00b204e9800998ecf8427e => True
		file.check_hash @/d/a.log d41d8cd98f00b204e9800998ecf8427e => False
		file.get_sum @/none => File not found
		file.touch @/t mtime=5 => True
		file.find @/t print=mtime => [5]
		file.access @/t x => False
		file.stats @/none => error: Path not found: @/none
		file.lstat @/none => {}`)
}

func TestTrees(t *testing.T) {
	session(t, `
		file.symlink a.log @/d/link => True
		file.symlink s @/d/link => error: Found existing symlink...
		file.symlink s @/d/link force=True => True
		file.readlink @/d/link True => @/d/s
		file.link @/d/a.log @/d/twin => True
		file.is_hardlink @/d/twin => True
		file.diskusage @/d => 8
		file.copy @/d @/e => error: Cannot copy overwriting a directory...
		file.copy @/d @/d/s recurse=True remove_existing=True => error: Could not copy '@/d' to '@/d/s': one holds the other
		file.copy @/d @/e recurse=True => True
		file.readdir @/e => ['.', '..', '.hidden', 'a.log', 'link', 's', 'twin']
		file.is_link @/e/link => True
		file.makedirs @/p/q/r mode=700 => None
		file.get_mode @/p => 0700
		file.directory_exists @/p/q/r => False
		file.move @/e/twin @/p => {'result': True...
		file.file_exists @/p/twin => True
		file.rmdir @/p recurse=True verbose=True => {'deleted': ['@/p/q'], 'errors': [['@/p', 'directory not empty']], 'result': False}
		file.remove @/d/link/ => True
		file.file_exists @/d/s/b => True
		file.remove relative => error: Specified file relative is not an absolute path`)
}

func TestFind(t *testing.T) {
	session(t, `
		file.find @/d/* => ['@/d/a.log', '@/d/s', '@/d/s/b']
		file.find @/d iname=*.LOG print=name,size => [['a.log', 2]]
		file.find @/d maxdepth=1 mindepth=1 type=d => ['@/d/s']
		file.find @/d type=f size=+3 mtime=-1h => ['@/d/s/b']
		file.find @/d mtime=1w2d => []
		file.find @/d grep=^hel+o regex=[a-c] => ['@/d/s/b']
		file.find @/d size=big => error: invalid size...
		file.find @/d name=b delete=f test=True => ['@/d/s/b']
		file.find @/d name=s delete=d => ['@/d/s']
		file.path_exists_glob @/d/s* => False`)
}

func TestBackups(t *testing.T) {
	h, dir := moduletest.NewHost(t, moduletest.Setup{Functions: [][]*modules.Func{Functions()}}), t.TempDir()
	moduletest.WriteFiles(t, dir, map[string]string{"f": "third"})
	for _, text := range []string{"first", "second"} {
		if err := Backup(h, dir+"/f", strings.NewReader(text), Perms{}); err != nil {
			t.Fatal(err)
		}
	}
	call(h, dir, "file.delete_backup @/f 0")
	for _, want := range []string{"first", "third"} {
		call(h, dir, "file.restore_backup @/f 0")
		if got := call(h, dir, "file.read @/f"); got != want {
			t.Errorf("restored %q; want %q", got, want)
		}
	}
}

func TestModeSpellings(t *testing.T) {
	for _, given := range []value.Value{value.Int(2640), value.String("02640"), value.String("0o2640"), value.String("'2640'")} {
		var mode Mode
		if err := mode.Bind(given); err != nil || *mode.Bits() != 0o640|fs.ModeSetgid || mode.ForFolder() != "0750" {
			t.Errorf("%v: got %q, %v", given, mode, err)
		}
	}
}

func TestWalkStaysInsideWhenAFolderBecomesALink(t *testing.T) {
	dir := t.TempDir()
	moduletest.WriteFiles(t, dir, map[string]string{"top/sub/mine": "", "outside/theirs": ""})
	err := Walk(dir+"/top", func(node Node) error {
		if node.Rel != "sub" {
			t.Errorf("visited %s", node.Rel)
		}
		if err := os.Rename(dir+"/top/sub", dir+"/away"); err != nil {
			return nil
		}
		return os.Symlink("../outside", filepath.Join(dir, "top/sub"))
	})
	if err == nil {
		t.Error("the swap went unnoticed")
	}
}

func TestOwnersAndMovingAcrossFileSystems(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "mkdir /other && mount -t tmpfs tmpfs /other")
		session(t, `
			file.chown @/d/s/b daemon 4242 => None
			file.chown @/d/s/b no-such-user root => error: ...
			file.move @/d /other => {'result': True...
			file.directory_exists @/d => False
			file.readdir /other => ['.', '..', 'd']
			file.find /other user=daemon print=path,group => [['/other/d/s/b', 4242]]`)
	})
}
