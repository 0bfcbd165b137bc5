package files

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxKey is the most characters of a name that go into its key.
const maxKey = 120

// enter gives a file its key, or returns the one it has. The first file of a
// name gets the name; others get their folder's name or a number as well.
func (s *Set) enter(p place, name string, from Source) string {
	if key, ok := s.keys[p.path()]; ok {
		return key
	}
	name = plain(name)
	ext := filepath.Ext(name)
	if len(ext) > maxKey/4 {
		ext = ""
	}
	stem := fmt.Sprintf("%.*s", maxKey-len(ext), strings.TrimSuffix(name, ext))
	key := stem + ext
	if s.taken(key) && from == Config {
		key = fmt.Sprintf("%s (%.*s)%s", stem, maxKey/4, plain(filepath.Base(filepath.Dir(p.path()))), ext)
	}
	for n := 2; s.taken(key); n++ {
		key = fmt.Sprintf("%s (%d)%s", stem, n, ext)
	}
	key = canonical(key)
	s.keys[p.path()] = key
	s.entries[key] = entry{File{Key: key, Name: name, Source: from}, p}
	return key
}

func (s *Set) taken(key string) bool {
	_, ok := s.entries[canonical(key)]
	return ok
}

// canonical composes accents, which macOS stores apart and nobody types apart.
func canonical(key string) string { return norm.NFC.String(strings.TrimSpace(key)) }

// plain makes a name one line that reads as it is and cannot pass for a path.
func plain(name string) string {
	name = canonical(strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Zs, r): // such as the narrow space in a macOS screenshot's name
			return ' '
		case r == '/' || r == '\\' || r == unicode.ReplacementChar || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp):
			return '_'
		}
		return r
	}, name))
	if strings.Trim(name, ". ") == "" {
		return "file"
	}
	return name
}
