// Package practice is a job application to try tabrein on. Mount [Handler] at
// /practice and /practice/. What is submitted is shown once and stored nowhere.
package practice

import (
	"embed"
	"errors"
	"fmt"
	"html/template"
	"net/http"
)

//go:embed site
var site embed.FS

var receipt = template.Must(template.ParseFS(site, "site/receipt.html"))

// These pages share an origin with the broker, so they may run only their own
// script, and it may call nothing.
const policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src data:; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Handler serves /practice and the paths below it.
func Handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, name := range map[string]string{
		"/practice":                   "apply.html",
		"/practice/{$}":               "apply.html",
		"/practice/style.css":         "style.css",
		"/practice/dropdown.js":       "dropdown.js",
		"/practice/sample-resume.txt": "sample-resume.txt",
	} {
		mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, r *http.Request) {
			http.ServeFileFS(w, r, site, "site/"+name)
		})
	}
	mux.Handle("GET /practice/submit", http.RedirectHandler("/practice", http.StatusSeeOther))
	mux.HandleFunc("POST /practice/submit", submit)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		mux.ServeHTTP(w, r)
	})
}

func submit(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxSubmission)
	answers, err := readAnswers(r)
	status, problem := http.StatusOK, ""
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		status, problem = http.StatusRequestEntityTooLarge, fmt.Sprintf("It is larger than %d MB.", maxSubmission>>20)
	} else if err != nil {
		status, problem = http.StatusBadRequest, "It could not be read: "+err.Error()+"."
	} else if problem = missing(answers); problem != "" {
		status = http.StatusUnprocessableEntity
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	// The only failure left is a browser that has gone.
	_ = receipt.Execute(w, struct {
		Problem string
		Answers []answer
	}{problem, answers})
}
