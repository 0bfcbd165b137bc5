package site

import "testing"

func TestOf(t *testing.T) {
	for address, want := range map[string]string{
		"https://WWW.Example.co.uk./a":   "example.co.uk",
		"https://ada.github.io/":         "ada.github.io",
		"http://localhost:3000/x":        "localhost:3000",
		"http://127.0.0.1/":              "127.0.0.1:80",
		"https://[::1]/":                 "[::1]:443",
		"https://bücher.de/100%":         "xn--bcher-kva.de",
		"https://bank.com@evil.org/":     "evil.org",
		`https://evil.org\@bank.com/`:    "evil.org",
		"blob:https://a.example.org/1-2": "example.org",
		"http://intranet/":               "intranet",
		"file:///etc/passwd":             "",
		"about:blank":                    "",
	} {
		if got := Of(address); got != want {
			t.Errorf("Of(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestEntry(t *testing.T) {
	for _, c := range []struct {
		entry, address string
		want           bool
	}{
		{"bank.com", "https://www.BANK.com./", true},
		{"bank.com", "https://notbank.com/", false},
		{"pay.shop.com", "https://shop.com/", false},
		{"localhost", "http://localhost:9/", true},
		{"localhost:3000", "http://localhost:3001/", false},
	} {
		e, err := ParseEntry(c.entry)
		if err != nil || e.Covers(Host(c.address)) != c.want {
			t.Errorf("%q covers %q: got %v, %v", c.entry, c.address, !c.want, err)
		}
	}
	for _, bad := range []string{"", "https://a.org", "*.a.org", "a.org/x", "a b", "a.org:x"} {
		if _, err := ParseEntry(bad); err == nil {
			t.Errorf("ParseEntry(%q) succeeded", bad)
		}
	}
}
