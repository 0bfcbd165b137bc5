package files

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tabrein/internal/fault"
)

// tree makes files that each hold their own relative path.
func tree(t *testing.T, dir string, paths ...string) string {
	t.Helper()
	for _, p := range paths {
		path := filepath.Join(dir, p)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(p), 0o600))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantKeys(t *testing.T, s *Set, want ...string) {
	t.Helper()
	var got []string
	list, _ := s.List()
	for _, f := range list {
		got = append(got, f.Key)
	}
	if !slices.Equal(got, want) {
		t.Errorf("keys are %q, want %q", got, want)
	}
}

func wantContent(t *testing.T, s *Set, key, want string) {
	t.Helper()
	if _, got, err := s.Read(key); err != nil || string(got) != want {
		t.Errorf("Read(%q) = %q, %v; want %q", key, got, err, want)
	}
}

func wantRefusal(t *testing.T, s *Set, key string, code fault.Code) {
	t.Helper()
	if _, got, err := s.Read(key); !fault.Is(err, code) {
		t.Errorf("Read(%q) = %.40q, %v; want %s", key, got, err, code)
	}
}

func TestKeysAreUniqueAndStay(t *testing.T) {
	dir := tree(t, t.TempDir(), "old/cv.pdf", "x/old/cv.pdf", "y/old/cv.pdf", ".ssh/id", ".env", "~$cv.docx")
	s := New([]string{dir, dir, filepath.Join(dir, "missing")})
	wantKeys(t, s, "cv (2).pdf", "cv (old).pdf", "cv.pdf")

	tree(t, dir, "a/cv.pdf")
	wantContent(t, s, "cv (a).pdf", "a/cv.pdf")
	wantContent(t, s, "cv.pdf", "old/cv.pdf")

	must(t, os.Remove(filepath.Join(dir, "old/cv.pdf")))
	wantKeys(t, s, "cv (2).pdf", "cv (a).pdf", "cv (old).pdf")
	wantRefusal(t, s, "cv.pdf", fault.NoSuchFile)
}

func TestAddedFilesBelongToOneSet(t *testing.T) {
	path := filepath.Join(tree(t, t.TempDir(), "a"), "a")
	for name, want := range map[string]string{
		"../../token":                      ".._.._token",
		"two\nlines\x1b[2J\u202e.txt":      "two_lines_[2J_.txt",
		"re\u0301sume\u0301\u202fAM.pdf":   "résumé AM.pdf",
		"..":                               "file",
		strings.Repeat("é", 300) + ".docx": strings.Repeat("é", maxKey-5) + ".docx",
	} {
		s := New(nil)
		for range 2 {
			if key, err := s.AddNamed(path, name, Download); key != want || err != nil {
				t.Errorf("the key of %q is %q, %v; want %q", name, key, err, want)
			}
		}
		wantContent(t, s, want, "a")
		wantRefusal(t, New(nil), want, fault.NoSuchFile)
	}
}

func TestPathsAndLinksDoNotLeadOut(t *testing.T) {
	dir := tree(t, t.TempDir(), "secret", "out/b.txt", "in/a.txt", "in/sub/b.txt", "in/home/b.txt")
	in := filepath.Join(dir, "in")
	if err := os.Symlink("../secret", filepath.Join(in, "link")); err != nil {
		t.Skip("cannot make links:", err)
	}
	must(t, os.Symlink("../out", filepath.Join(in, "folder")))
	s := New([]string{in}, filepath.Join(in, "home"))
	wantKeys(t, s, "a.txt", "b.txt")
	for _, key := range []string{"link", "../secret", "sub/b.txt", filepath.Join(in, "a.txt"), ""} {
		wantRefusal(t, s, key, fault.NoSuchFile)
	}

	for _, target := range []string{"../out", "home"} {
		must(t, os.RemoveAll(filepath.Join(in, "sub")))
		must(t, os.Symlink(target, filepath.Join(in, "sub")))
		wantRefusal(t, s, "b.txt", fault.UnreadableFile)
	}
	if _, err := s.Add(filepath.Join(in, "link"), Download); !fault.Is(err, fault.UnreadableFile) {
		t.Errorf("adding a link gave %v", err)
	}
	wantContent(t, New([]string{filepath.Join(in, "link")}), "link", "secret")
}

func TestHomesAreOutOfReach(t *testing.T) {
	dir := tree(t, t.TempDir(), "cv.txt", "home/token", "home/chats/a.json", "other/token", "other/config.toml")
	home := filepath.Join(dir, "home")
	s := New([]string{dir, home, filepath.Join(home, "token"), filepath.Join(home, "chats")}, home)
	wantKeys(t, s, "cv.txt")
	wantRefusal(t, s, "token", fault.NoSuchFile)

	// Attachments are stored in the home.
	key, err := s.Add(filepath.Join(home, "chats", "a.json"), Attachment)
	must(t, err)
	wantContent(t, s, key, "home/chats/a.json")
}

func TestLimits(t *testing.T) {
	dir := tree(t, t.TempDir(), "big", strings.Repeat("d/", maxDepth+1)+"deep")
	s := New([]string{dir})
	if list, cut := s.List(); len(list) != 1 || !cut {
		t.Errorf("listed %v, cut %v", list, cut)
	}
	must(t, os.Truncate(filepath.Join(dir, "big"), MaxSize+1))
	wantRefusal(t, s, "big", fault.TooLarge)

	dir = t.TempDir()
	for i := range MaxFiles + 1 {
		tree(t, dir, fmt.Sprint(i))
	}
	if list, cut := New([]string{dir}).List(); len(list) != MaxFiles || !cut {
		t.Errorf("listed %d, cut %v", len(list), cut)
	}
}
