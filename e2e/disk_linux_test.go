package e2e

import (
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
