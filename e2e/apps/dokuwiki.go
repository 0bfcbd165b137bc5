package main

import (
	"crypto/sha1"
	"fmt"

	"tabrein/e2e/rig"
)

func dokuwiki(t rig.T, s *rig.Scene) ([]step, []commit) {
	dir := scratch(t, func(dir string) map[string]string {
		files := map[string]string{
			"before.php":                   fmt.Sprintf(`<?php define('DOKU_CONF', '%s/conf/');`, dir),
			"conf/local.php":               fmt.Sprintf(`<?php $conf['savedir'] = '%s/data'; $conf['useacl'] = 1; $conf['superuser'] = 'me'; $conf['updatecheck'] = 0; $conf['dnslookups'] = 0;`, dir),
			"conf/acl.auth.php":            "* @ALL 1\n",
			"conf/users.auth.php":          fmt.Sprintf("me:%x:Me:me@example.test:user\n", sha1.Sum([]byte("pages"))),
			"data/pages/start.txt":         "====== Handbook ======\nSee [[team:travel|Travel]] and [[team:holidays|Holidays]].\n",
			"data/pages/team/travel.txt":   "====== Travel ======\nTake the train.\n",
			"data/pages/team/holidays.txt": "====== Holidays ======\nFive weeks.\n",
		}
		for _, name := range []string{"attic", "cache", "index", "locks", "log", "media", "media_attic", "media_meta", "meta", "tmp"} {
			files["data/"+name+"/"] = ""
		}
		return files
	})
	php(t, s, "wiki.test", "/usr/share/dokuwiki", dir, nil, "-d", "auto_prepend_file="+dir+"/before.php")

	const wiki = "http://wiki.test/doku.php"
	s.Person.Answers(rig.Allow)
	s.Open(wiki + "?do=login")
	s.Fill("Username", "me", "Password", "pages").Must()
	s.Must("press", rig.Args{"ref": s.Ref("Password"), "keys": "Enter"}).Shows("Log Out")

	editing := func(id, text string) func() {
		return func() {
			open(s, wiki+"?do=edit&id="+id, "Edit summary")
			s.Fill(find(s, "textbox:"), text).Must()
		}
	}
	changes := func(kind string) func() int {
		return func() int { return mentions("\t"+kind+"\t", dir, "data/meta/_dokuwiki.changes") }
	}
	steps := []step{
		{"follow a link", clicks(s, "Take the train", "Travel")},
		{"go back", func() { s.Must("navigate", rig.Args{"url": "back"}).Shows("Handbook") }},
		{"type a search, with suggestions", func() { s.Must("type", rig.Args{"ref": s.Ref("[F]"), "text": "trav"}) }},
		{"run the search", func() { s.Must("press", rig.Args{"keys": "Enter"}).Shows("Search") }},
		{"recent changes", clicks(s, "changed recently", "Recent Changes")},
		{"the sitemap", clicks(s, "sitemap over all", "Sitemap")},
		{"unfold a namespace", clicks(s, "holidays", "link:team")},
		{"open a page from it", clicks(s, "Five weeks", "link:holidays")},
		{"old revisions", clicks(s, "older revis", "Old revisions")},
		{"backlinks", clicks(s, "link back", "Backlinks")},
		{"the media manager", clicks(s, "Namespaces", "Media Manager")},
		{"its upload tab", clicks(s, "Select files", "Upload")},
		{"open the editor", func() { s.Open(wiki); clicks(s, "Edit summary", "Edit this page")() }},
		{"preview", clicks(s, "not saved", "Preview")},
		{"the admin menu", func() { open(s, wiki, "Handbook"); clicks(s, "User Manager", "Admin")() }},
		{"list the users", clicks(s, "me@example.test", "User Manager")},
	}
	return steps, []commit{
		{"create a page", editing("notes", "First."), tries(s, "Save"), changes("C")},
		{"edit it", editing("notes", "Second."), tries(s, "Save"), changes("E")},
		{"delete it", editing("notes", ""), tries(s, "Save"), changes("D")},
		{"upload a file", func() {
			s.AddFile("plan.pdf", []byte("%PDF-1.4"))
			open(s, wiki+"?do=media&tab_files=upload", "Select files")
			s.Must("upload", rig.Args{"ref": find(s, "file:"), "files": []string{"plan.pdf"}})
		}, tries(s, "button:Upload"), func() int { return mentions("\tC\t", dir, "data/meta/_media.changes") }},
	}
}
