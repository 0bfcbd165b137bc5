package e2e

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"tabrein/e2e/rig"
)

// A limit of no bytes on the broker's files fails every write, as a full disk
// or an unwritable home does, and binds root too.
func TestAFullDiskIsNamedAndLosesNothing(t *testing.T) {
	t.Parallel()
	s := rig.Private(t, rig.Options{})
	s.Web.Page("/", `<input id=note aria-label=Note>`)
	s.Web.Page("mail.test/", "A private letter.")
	s.Chrome.SignIn("mail.test")
	s.Open("/")
	s.Fill("Note", "before").Must()
	limitFiles := func(bytes uint64) {
		if err := unix.Prlimit(s.BrokerPID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil); err != nil {
			t.Fatal(err)
		}
	}

	limitFiles(0)
	// That a private site was read must outlast a restart, so it is not shown unless that can be stored.
	s.Fails("storage_failed", "navigate", rig.Args{"url": "http://mail.test/", "new_tab": true}).Shows(s.Home).Lacks("private letter")
	checkStoredFiles(t, s.Home)

	limitFiles(unix.RLIM_INFINITY)
	s.Open("http://mail.test/").Shows("private letter")
	s.Restart()
	s.Must("tabs", nil).Shows("shop.test")
	s.Chrome.Tab("shop.test").Equals("note.value", "before")
	checkStoredFiles(t, s.Home)
}

func TestAHomeThatCannotBeWrittenIsNamedAndLeftAsItWas(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, says string
		spoil      func(*testing.T, *rig.Product, *exec.Cmd)
	}{
		{"full", "file too large", func(_ *testing.T, _ *rig.Product, cmd *exec.Cmd) {
			cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 0; exec "$@"`, "sh"}, cmd.Args...)
		}},
		{"unwritable", "permission denied. Give your user access", denyWriting},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := rig.Setup(t, rig.Options{})
			// So that setup has something to write.
			if err := os.Remove(filepath.Join(p.Home, "extension", "manifest.json")); err != nil {
				t.Fatal(err)
			}
			before := storedFiles(t, p.Home)
			for _, command := range []string{"setup", "serve", "tabs"} {
				cmd := p.Command(t.Context(), command)
				c.spoil(t, p, cmd)
				out, err := cmd.CombinedOutput()
				if text := string(out); err == nil || !strings.HasPrefix(text, "tabrein: storage_failed: ") || !strings.Contains(text, p.Home) || !strings.Contains(text, c.says) {
					t.Errorf("%s gave %v: %s", command, err, out)
				}
			}
			if !maps.Equal(storedFiles(t, p.Home), before) {
				t.Error("the home has changed")
			}
		})
	}
}

// denyWriting makes the home read-only for cmd. Permissions do not bind root,
// so there the command runs as nobody, who is given the home.
func denyWriting(t *testing.T, p *rig.Product, cmd *exec.Cmd) {
	const nobody = 65534
	user := os.Geteuid()
	if user == 0 {
		user = nobody
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	setModes := func(folder, file fs.FileMode) error {
		return filepath.WalkDir(p.Home, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			mode := file
			if entry.IsDir() {
				mode = folder
			}
			return errors.Join(os.Chown(path, user, -1), os.Chmod(path, mode))
		})
	}
	t.Cleanup(func() { _ = setModes(0o700, 0o600) })
	if err := errors.Join(setModes(0o500, 0o400), os.Chmod(filepath.Dir(p.Home), 0o711), os.Chmod(filepath.Dir(cmd.Path), 0o711)); err != nil {
		t.Fatal(err)
	}
}

// storedFiles gives the content of each file but the empty ones, which are locks and logs.
func storedFiles(t *testing.T, home string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(home, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); len(data) > 0 {
			files[path] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
