package practice

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func get(path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	Handler().ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
	return w
}

func TestThePageAndWhatItLinksToAreServed(t *testing.T) {
	page := get("/practice").Body.String()
	links := regexp.MustCompile(`(?:href|src)="(/[^"]*)"`).FindAllStringSubmatch(page, -1)
	if len(links) < 3 {
		t.Fatalf("the page links to %v", links)
	}
	for _, link := range links {
		if w := get(link[1]); w.Code != http.StatusOK || w.Header().Get("Content-Security-Policy") != policy {
			t.Errorf("%s: status %d, headers %v", link[1], w.Code, w.Header())
		}
	}
	if w := get("/practice/receipt.html"); w.Code != http.StatusNotFound {
		t.Errorf("the template is served with status %d", w.Code)
	}
}

func TestTheReceiptKnowsEveryField(t *testing.T) {
	var onPage, known []string
	fields := regexp.MustCompile(`<(?:input|select|textarea)[^>]* name="(\w+)"`)
	for _, m := range fields.FindAllStringSubmatch(get("/practice").Body.String(), -1) {
		onPage = append(onPage, m[1])
	}
	for _, a := range form {
		known = append(known, a.name)
	}
	if onPage = slices.Compact(onPage); !slices.Equal(onPage, known) {
		t.Errorf("the page has %v, and the receipt %v", onPage, known)
	}
}

func TestSubmit(t *testing.T) {
	for name, c := range map[string]struct {
		first  string
		upload int
		cut    int
		status int
		want   string
	}{
		"shows the answers": {first: "Åda", status: 200, want: "Åda"},
		"measures the file": {first: "Ada", upload: 1234, status: 200, want: "cv.pdf (1234 bytes)"},
		"markup stays text": {first: "<script>", status: 200, want: "&lt;script&gt;"},
		"a missing answer":  {first: " ", status: 422, want: "It lacks: First name."},
		"a long answer":     {first: strings.Repeat("a", maxAnswer+1), status: 400, want: "First name: the answer is too long"},
		"a large file":      {first: "Ada", upload: maxSubmission, status: 413, want: "larger than 32 MB"},
		"a body cut short":  {first: "Ada", upload: 1234, cut: 500, status: 400, want: "could not be read"},
	} {
		t.Run(name, func(t *testing.T) {
			var body bytes.Buffer
			parts := multipart.NewWriter(&body)
			for field, value := range map[string]string{"first_name": c.first, "last_name": "Lovelace", "email": "ada@example.org"} {
				_ = parts.WriteField(field, value)
			}
			file, _ := parts.CreateFormFile("resume", "cv.pdf")
			_, _ = file.Write(make([]byte, c.upload))
			_ = parts.Close()
			r := httptest.NewRequest(http.MethodPost, "/practice/submit", io.LimitReader(&body, int64(body.Len()-c.cut)))
			r.Header.Set("Content-Type", parts.FormDataContentType())
			w := httptest.NewRecorder()
			Handler().ServeHTTP(w, r)
			if w.Code != c.status || !strings.Contains(w.Body.String(), c.want) {
				t.Errorf("status %d, want %d and %q in:\n%s", w.Code, c.status, c.want, w.Body)
			}
		})
	}
}
